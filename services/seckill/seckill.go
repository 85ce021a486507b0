// Package seckill is the fast gate of a sale. Its service issues order codes, admits entries to the queue
// and reads their status. Its worker, a role of its own, turns those entries into orders.
package seckill

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/queue"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/audit"
	"example.com/flashsale/services/seckill/internal/deadletters"
	"example.com/flashsale/services/seckill/internal/flags"
	"example.com/flashsale/services/seckill/internal/intake"
	"example.com/flashsale/services/seckill/internal/ordercode"
	"example.com/flashsale/services/seckill/internal/schedule"
)

// Config is the service's settings.
type Config struct {
	CodeTTL    time.Duration
	MaxBacklog int
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.DurationVar(&c.CodeTTL, "code-ttl", 5*time.Minute, "how long an order code is good for")
	flags.IntVar(&c.MaxBacklog, "max-backlog", 100_000, "how many of one sale's entries may wait for the worker; past it, entries are answered busy")
}

// Validate names the setting that is wrong.
func (c *Config) Validate() error {
	if c.CodeTTL <= 0 {
		return errors.New("FLASHSALE_CODE_TTL must be above zero")
	}
	if c.MaxBacklog < 1 {
		return errors.New("FLASHSALE_MAX_BACKLOG must be at least 1")
	}
	return nil
}

// Deps is what the service needs.
type Deps struct {
	Redis       *Redis
	Queue       queue.Publisher
	DeadLetters queue.Graveyard
	Secret      settings.Secret
	Activity    pb.ActivityServiceClient
	Orders      pb.OrderServiceClient
	Stock       pb.StockServiceClient
	Line        pb.LineServiceClient
	Log         *slog.Logger
	Metrics     prometheus.Registerer
}

// Service serves SeckillService.
type Service struct {
	deps   Deps
	server server
}

// server is SeckillService, of which each part has a few methods.
type server struct {
	pb.UnsafeSeckillServiceServer
	*intake.Intake
	*flags.Flags
	*schedule.Schedule
	*audit.Auditor
	*deadletters.DeadLetters
}

// New makes the service. It needs no server to be up.
func New(config Config, deps Deps) *Service {
	gate := deps.Redis.gate
	sales := schedule.New(gate, deps.Queue, deps.Activity, deps.Metrics)
	return &Service{deps, server{
		Intake: &intake.Intake{
			Gate: gate, Queue: deps.Queue, Schedule: sales, Codes: ordercode.NewSigner(deps.Secret.Keys("order code")),
			Orders: deps.Orders, Stock: deps.Stock, Line: deps.Line, Log: deps.Log,
			CodeTTL: config.CodeTTL, MaxBacklog: config.MaxBacklog, Complaints: rate.Sometimes{Interval: time.Second},
		},
		Flags:       flags.New(gate),
		Schedule:    sales,
		Auditor:     &audit.Auditor{Gate: gate, Schedule: sales, Activity: deps.Activity, Stock: deps.Stock},
		DeadLetters: deadletters.New(deps.DeadLetters, deps.Log, deps.Metrics),
	}}
}

// Register adds the service to a gRPC server.
func (s *Service) Register(registrar grpc.ServiceRegistrar) {
	pb.RegisterSeckillServiceServer(registrar, s.server)
}

// Run does the background work until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var jobs sync.WaitGroup
	jobs.Go(func() { s.server.Flags.Run(ctx) })
	jobs.Go(func() { s.server.DeadLetters.Run(ctx) })
	jobs.Go(func() { s.deps.Redis.warnOfEviction(ctx, s.deps.Log) })
	jobs.Wait()
	return nil
}

// Ready says why the service could not take an entry, or is nil.
func (s *Service) Ready(ctx context.Context) error {
	return errors.Join(s.deps.Redis.gate.Ping(ctx), s.deps.Queue.Ready())
}
