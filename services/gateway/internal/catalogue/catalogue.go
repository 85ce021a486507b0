// Package catalogue is the gateway's local cache: the published sales, their flags and holder filters, and
// the block list. It answers reads and refuses hopeless entries without a call to any service.
package catalogue

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"

	"example.com/flashsale/pkg/batch"
	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/paced"
)

const (
	refreshInterval = time.Second
	// refreshGap is the most often that unknown ids can have the activity service asked.
	refreshGap     = 50 * time.Millisecond
	refreshTimeout = 10 * time.Second
	// findTimeout is how long a request for an unknown id waits for that service.
	findTimeout   = 2 * time.Second
	sweepInterval = time.Minute
)

// Deps is what a catalogue reads from.
type Deps struct {
	Activity   pb.ActivityServiceClient
	Seckill    pb.SeckillServiceClient
	Stock      pb.StockServiceClient
	BatchSizes prometheus.ObserverVec
	Log        *slog.Logger
}

// Catalogue is safe for concurrent use, and its readers take no lock.
type Catalogue struct {
	deps Deps

	index   atomic.Pointer[index]
	blocked sync.Map // the ids of blocked shoppers
	loaded  atomic.Bool

	// updating guards revision, and makes writers of the index take turns.
	updating  *semaphore.Weighted
	revision  int64
	refreshes *paced.Job
	behind    loop.Bell

	flagReads *batch.Batcher[string, *pb.Flag]
	ledgers   *semaphore.Weighted
	// tasks owns the reads that requests start and do not wait for. They end with lifetime.
	tasks    sync.WaitGroup
	lifetime context.Context
	stop     context.CancelFunc
}

// New makes an empty catalogue, which Run fills.
func New(deps Deps) *Catalogue {
	c := &Catalogue{deps: deps, updating: semaphore.NewWeighted(1), behind: loop.NewBell(), ledgers: semaphore.NewWeighted(ledgersAtOnce)}
	c.lifetime, c.stop = context.WithCancel(context.Background())
	c.index.Store(&index{byID: map[string]*Sale{}})
	c.refreshes = paced.New(refreshGap, refreshTimeout, c.Refresh)
	c.flagReads = batch.New(batch.Options[string]{
		Name: "flags", MaxSize: pb.MaxBatch, MaxWaiting: 16, InFlight: 2, Timeout: flagTimeout, Sizes: deps.BatchSizes,
	}, c.getFlags)
	return c
}

// Run keeps the catalogue current until ctx ends, which must be after the last request.
func (c *Catalogue) Run(ctx context.Context) {
	log := c.deps.Log
	c.tasks.Go(func() { c.watchFlags(ctx) })
	c.tasks.Go(func() { loop.Every(ctx, log, "sweep the catalogue", sweepInterval, nil, c.sweep) })
	if loop.Until(ctx, log, "load the catalogue", c.refreshes.Do) == nil {
		loop.Every(ctx, log, "refresh the catalogue", refreshInterval, c.behind, c.refreshes.Do)
	}
	c.stop()
	c.tasks.Wait()
	c.refreshes.Close()
	c.flagReads.Close()
}

// Ready is nil once the catalogue has been read whole. It stays so while the activity service is away.
func (c *Catalogue) Ready() error {
	if !c.loaded.Load() {
		return errors.New("the catalogue has not been loaded from the activity service yet")
	}
	return nil
}

// Find gives a published sale. An unknown one may have been published through another node a moment ago,
// so it waits for a refresh.
func (c *Catalogue) Find(ctx context.Context, id string) (*Sale, error) {
	if sale := c.index.Load().byID[id]; sale != nil && c.loaded.Load() {
		return sale, nil
	}
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	if c.refreshes.Do(ctx) != nil { // the periodic refresh logs why
		return nil, errUnreadable()
	}
	if sale := c.index.Load().byID[id]; sale != nil {
		return sale, nil
	}
	return nil, problem.NotFound("sale")
}

// Blocked reports whether a shopper is on the block list.
func (c *Catalogue) Blocked(userID string) bool {
	_, blocked := c.blocked.Load(userID)
	return blocked
}

func errUnreadable() error { return problem.Busy("the catalogue cannot be read just now; try again") }
