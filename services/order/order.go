// Package order is the service that keeps the record: who has which unit, and each order's life from its
// win to its refund. It serves OrderService, StockService and LineService.
package order

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/queue"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/feed"
	"example.com/flashsale/services/order/internal/line"
	"example.com/flashsale/services/order/internal/orders"
	"example.com/flashsale/services/order/internal/record"
	"example.com/flashsale/services/order/internal/relay"
	"example.com/flashsale/services/order/internal/stock"
	"example.com/flashsale/services/order/internal/webhook"
)

const (
	expiryInterval  = 250 * time.Millisecond
	numberInterval  = 250 * time.Millisecond
	measureInterval = 2 * time.Second
	pruneInterval   = time.Hour
)

// Deps is what the service needs.
type Deps struct {
	DB    *sqldb.DB
	Queue queue.Publisher
	// Clock is time.Now if it is nil.
	Clock   func() time.Time
	Log     *slog.Logger
	Metrics prometheus.Registerer
	// BatchSizes, which may be nil, records how many wins share a transaction.
	BatchSizes prometheus.ObserverVec
}

// Service is one node of the order service. Any number may share a database.
type Service struct {
	log       *slog.Logger
	retention time.Duration
	store     *record.Store
	line      *line.Line
	stock     *stock.Server
	orders    *orders.Server
	relay     *relay.Relay
	feed      *feed.Feed
	webhooks  *webhook.Webhooks
	gauges    gauges
}

// New migrates the service's tables.
func New(ctx context.Context, config Config, deps Deps) (*Service, error) {
	urls, keys, err := config.webhooks()
	if err != nil {
		return nil, err
	}
	if deps.Clock == nil {
		deps.Clock = time.Now
	}
	s := &Service{log: deps.Log, retention: config.retention(), gauges: newGauges(deps.Metrics)}
	if s.store, err = record.Open(ctx, deps.DB, deps.Clock); err != nil {
		return nil, err
	}
	if s.line, err = line.New(ctx, line.Deps{DB: deps.DB, Queue: deps.Queue, Log: deps.Log, Metrics: deps.Metrics}); err != nil {
		return nil, err
	}
	s.feed, s.relay = feed.New(s.store), relay.New(s.store, deps.Queue)
	s.stock, s.orders = stock.NewServer(s.store, deps.BatchSizes), orders.NewServer(s.store, s.feed, s.line)
	s.webhooks, err = webhook.New(ctx, urls, keys, webhook.Deps{Store: s.store, Feed: s.feed, Log: deps.Log, Metrics: deps.Metrics})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Register adds the three gRPC services to a server.
func (s *Service) Register(server grpc.ServiceRegistrar) {
	pb.RegisterOrderServiceServer(server, s.orders)
	pb.RegisterStockServiceServer(server, s.stock)
	s.line.Register(server)
}

// Run does the background jobs until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	jobs.Go(func() { loop.Every(ctx, s.log, "expiry", expiryInterval, nil, s.orders.ExpireDue) })
	jobs.Go(func() { s.relay.Run(ctx, s.log) })
	jobs.Go(func() { loop.Every(ctx, s.log, "event numbers", numberInterval, nil, s.numberEvents) })
	jobs.Go(func() { s.webhooks.Run(ctx) })
	jobs.Go(func() { loop.Every(ctx, s.log, "old events", pruneInterval, nil, s.pruneEvents) })
	jobs.Go(func() { loop.Every(ctx, s.log, "order metrics", measureInterval, nil, s.measure) })
	return s.line.Run(ctx)
}

// Ready asks only for the database. Without the queue, shoppers still confirm and pay, and the outbox waits.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

func (s *Service) numberEvents(ctx context.Context) error {
	numbered, err := s.feed.Number(ctx)
	if numbered {
		s.webhooks.Wake()
	}
	return err
}

func (s *Service) pruneEvents(ctx context.Context) error {
	sent, err := s.webhooks.Sent(ctx)
	if err != nil {
		return err
	}
	return s.feed.Prune(ctx, s.store.Now()-s.retention.Milliseconds(), sent)
}
