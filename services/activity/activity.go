// Package activity is the service that owns the sales: their editing, import,
// schedule and stock changes, the block list, and the log of admin actions.
package activity

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/daily"
	"example.com/flashsale/services/activity/internal/importer"
	"example.com/flashsale/services/activity/internal/scheduler"
	"example.com/flashsale/services/activity/internal/server"
	"example.com/flashsale/services/activity/internal/stock"
	"example.com/flashsale/services/activity/internal/store"
)

// Deps is what the service uses.
type Deps struct {
	DB      *sqldb.DB
	Shop    settings.Shop
	Seckill pb.SeckillServiceClient
	Stock   pb.StockServiceClient
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Service is one node of the activity service. Any number can share a database.
type Service struct {
	config Config
	deps   Deps
	server *server.Server
	daily  *daily.Job
}

// New migrates the service's tables. It needs no other service.
func New(ctx context.Context, config Config, deps Deps) (*Service, error) {
	return newOnClock(ctx, config, deps, time.Now)
}

func newOnClock(ctx context.Context, config Config, deps Deps, now func() time.Time) (*Service, error) {
	schedule, err := config.schedule(deps.Shop.Zone)
	if err != nil {
		return nil, err
	}
	sales := store.New(deps.DB, now)
	if err := sales.Migrate(ctx); err != nil {
		return nil, err
	}
	gate := scheduler.New(sales, deps.Seckill, deps.Log, deps.Metrics)
	keeper := stock.New(sales, deps.Stock, gate, deps.Log, deps.Metrics)
	imports := importer.New(sales, deps.Shop, keeper, gate)
	return &Service{
		config: config,
		deps:   deps,
		server: &server.Server{Store: sales, Shop: deps.Shop, Seckill: deps.Seckill, Gate: gate, Stock: keeper, Importer: imports},
		daily:  daily.New(schedule, sales, imports, deps.Log, deps.Metrics),
	}, nil
}

// Register adds ActivityService to a server.
func (s *Service) Register(registrar grpc.ServiceRegistrar) {
	pb.RegisterActivityServiceServer(registrar, s.server)
}

// Run does the background jobs until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var jobs sync.WaitGroup
	every := func(name string, interval time.Duration, job func(context.Context) error) {
		jobs.Go(func() { loop.Every(ctx, s.deps.Log, name, interval, nil, job) })
	}
	every("schedule", scheduler.Interval, s.server.Gate.Tick)
	every("stock changes", time.Second, s.server.Stock.CatchUp)
	every("daily import", daily.Interval, s.daily.Tick)
	every("activity retention", time.Hour, s.prune)
	jobs.Wait()
	return nil
}

func (s *Service) prune(ctx context.Context) error {
	return s.server.Store.Prune(ctx, s.config.ActionRetention)
}

// Ready reports whether the database answers. Sales can be read and edited without the other services.
func (s *Service) Ready(ctx context.Context) error { return s.deps.DB.Ping(ctx) }
