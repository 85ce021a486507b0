package schedule

import (
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/flashsale/services/seckill/internal/gate"
)

// forgetAfter drops a sale that the scheduler no longer asks this node about.
const forgetAfter = 15 * time.Second

// backlogs turns what the scheduler's calls see into metrics. They come from here because a worker that
// is stuck or gone reports nothing.
type backlogs struct {
	mu    sync.Mutex
	sales map[string]backlog
}

type backlog struct {
	entries int64
	age     time.Duration
	seen    time.Time
}

func newBacklogs(metrics prometheus.Registerer) *backlogs {
	b := &backlogs{sales: map[string]backlog{}}
	metrics.MustRegister(
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "flashsale_queued_entries", Help: "Entries that wait for the worker.",
		}, func() float64 { return float64(b.total().entries) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "flashsale_oldest_queued_entry_seconds", Help: "How long the oldest of the entries that wait for the worker has waited.",
		}, func() float64 { return b.total().age.Seconds() }))
	return b
}

func (b *backlogs) observe(view *gate.View) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// An entry that has its units still waits while SQL is away.
	waiting := view.Flag.Backlog + view.OpenClaims
	if waiting == 0 {
		delete(b.sales, view.Flag.SaleId)
		return
	}
	b.sales[view.Flag.SaleId] = backlog{waiting, time.Duration(view.NowMs-view.OldestMs) * time.Millisecond, time.Now()}
}

func (b *backlogs) total() (sum backlog) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.sales, func(_ string, sale backlog) bool { return time.Since(sale.seen) > forgetAfter })
	for _, sale := range b.sales {
		sum.entries, sum.age = sum.entries+sale.entries, max(sum.age, sale.age)
	}
	return sum
}
