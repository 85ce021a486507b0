// Package line keeps each sale's ordered line: its waitlist and its draw.
//
// Three tables hold it. An entry says who joined and what for. A block holds the seats of about 256
// entries, in the order of the line. A sale's head has a tally of each block: how many wait there, and
// the smallest quantity that one of them wants. So a position, or the next shopper who can be served,
// costs the head and one block however long the line is. A draw's list is kept in blocks too, and the
// shuffle turns those into blocks of the line without touching an entry. Every change locks the head first.
package line

import (
	"context"
	"embed"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/queue"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
)

//go:embed migrations
var migrations embed.FS

// Deps is what a Line needs.
type Deps struct {
	DB      *sqldb.DB
	Queue   queue.Publisher
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Line is the LineService.
type Line struct {
	pb.UnimplementedLineServiceServer

	db     *sqldb.DB
	queue  queue.Publisher
	log    *slog.Logger
	now    func() time.Time
	sealed loop.Bell

	maxWaiting int64
	passBlocks int64

	joins       prometheus.Counter
	drawSeconds prometheus.Histogram
}

// New migrates the line's tables.
func New(ctx context.Context, deps Deps) (*Line, error) {
	if err := deps.DB.Migrate(ctx, "line", migrations); err != nil {
		return nil, err
	}
	metrics := promauto.With(deps.Metrics)
	return &Line{
		db: deps.DB, queue: deps.Queue, log: deps.Log, now: time.Now, sealed: loop.NewBell(),
		maxWaiting: maxWaiting, passBlocks: passBlocks,
		joins: metrics.NewCounter(prometheus.CounterOpts{
			Name: "flashsale_line_joins_total", Help: "Entries that joined a waitlist or a draw.",
		}),
		drawSeconds: metrics.NewHistogram(prometheus.HistogramOpts{
			Name: "flashsale_draw_seconds", Help: "How long a node took to shuffle a sealed list into its line.",
			Buckets: prometheus.ExponentialBuckets(0.01, 4, 8),
		}),
	}, nil
}

// Register adds the LineService to a server.
func (l *Line) Register(server grpc.ServiceRegistrar) { pb.RegisterLineServiceServer(server, l) }

// Run shuffles sealed draws and clears away old lines until ctx ends.
func (l *Line) Run(ctx context.Context) error {
	var jobs sync.WaitGroup
	jobs.Go(func() { loop.Every(ctx, l.log, "draws", time.Second, l.sealed, l.runDueDraws) })
	jobs.Go(func() { loop.Every(ctx, l.log, "old lines", time.Hour, nil, l.sweep) })
	jobs.Wait()
	return nil
}
