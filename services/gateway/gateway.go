// Package gateway is the service that shoppers and admins talk to: the HTTP API, the pages, logins, rate
// limits and the local cache of sales. It keeps nothing durable, and reaches the other services by gRPC alone.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/defence"
	"example.com/flashsale/services/gateway/internal/login"
	"example.com/flashsale/services/gateway/internal/server"
	"example.com/flashsale/services/gateway/internal/shopper"
)

const (
	shopperReadTimeout  = 10 * time.Second
	shopperWriteTimeout = shopper.MaxWait + 20*time.Second
	// An admin may upload a large file over a slow link, and an export takes as long as it takes.
	adminReadTimeout    = 10 * time.Minute
	maxAdminConnections = 1000
)

// Deps is what the gateway needs from its process.
type Deps struct {
	Shop settings.Shop
	// Secret is FLASHSALE_SECRET, which keys the console's sessions.
	Secret   settings.Secret
	Activity pb.ActivityServiceClient
	Seckill  pb.SeckillServiceClient
	Orders   pb.OrderServiceClient
	Stock    pb.StockServiceClient
	Line     pb.LineServiceClient
	Traced   bool
	// Demo, if there is one, is served at /demo/ on the shopper port.
	Demo       http.Handler
	BatchSizes prometheus.ObserverVec
	Log        *slog.Logger
	Metrics    prometheus.Registerer
}

// Service is a gateway.
type Service struct {
	log       *slog.Logger
	catalogue *catalogue.Catalogue
	logins    *login.Verifier
	challenge *defence.Challenge
	api       *shopper.API

	shopperPort, adminPort *server.Server
	draining               chan struct{}
}

// New binds both ports. It needs no other service to be up.
func New(ctx context.Context, config Config, deps Deps) (*Service, error) {
	notices, err := shopper.NewNoticeKeys(config.PaymentSecret)
	if err != nil {
		return nil, err
	}
	s := &Service{
		log: deps.Log,
		catalogue: catalogue.New(catalogue.Deps{
			Activity: deps.Activity, Seckill: deps.Seckill, Stock: deps.Stock, BatchSizes: deps.BatchSizes, Log: deps.Log,
		}),
		logins:    login.New(config.login, config.JWTSecret),
		challenge: defence.NewChallenge(config.challenge),
		draining:  make(chan struct{}),
	}
	s.api = shopper.New(shopper.Deps{
		Catalogue: s.catalogue, Logins: s.logins, Challenge: s.challenge, Limits: config.limits, Notices: notices, Zone: deps.Shop.Zone,
		Seckill: deps.Seckill, Orders: deps.Orders, Line: deps.Line,
		Draining: s.draining, BatchSizes: deps.BatchSizes, Metrics: deps.Metrics, Log: deps.Log,
	})
	adminRoutes, err := s.adminRoutes(config, deps)
	if err != nil {
		return nil, err
	}

	s.shopperPort, err = server.Listen(ctx, config.Listen, s.shopperRoutes(config, deps), server.Options{
		MaxConnections: config.maxConnections, ReadTimeout: shopperReadTimeout, WriteTimeout: shopperWriteTimeout,
		DrainDelay: config.drainDelay, Log: deps.Log,
	})
	if err != nil {
		return nil, fmt.Errorf("FLASHSALE_LISTEN: %w", err)
	}
	s.adminPort, err = server.Listen(ctx, config.AdminListen, adminRoutes, server.Options{
		MaxConnections: maxAdminConnections, ReadTimeout: adminReadTimeout, DrainDelay: config.drainDelay, Log: deps.Log,
	})
	if err != nil {
		s.shopperPort.Close()
		return nil, fmt.Errorf("FLASHSALE_ADMIN_LISTEN: %w", err)
	}
	return s, nil
}

// Addrs tells where the two ports are.
func (s *Service) Addrs() (shopper, admin net.Addr) { return s.shopperPort.Addr(), s.adminPort.Addr() }

// Run serves until ctx ends, and then finishes the requests that it has accepted. The other services
// should outlast it.
func (s *Service) Run(ctx context.Context) error {
	// Those requests still need the catalogue and the keys.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var jobs sync.WaitGroup
	jobs.Go(func() { s.catalogue.Run(background) })
	jobs.Go(func() { s.logins.Run(background, s.log) })

	ports, ctx := errgroup.WithContext(ctx)
	ports.Go(func() error { return s.shopperPort.Run(ctx) })
	ports.Go(func() error { return s.adminPort.Run(ctx) })
	<-ctx.Done()
	close(s.draining)
	err := ports.Wait()

	stop()
	jobs.Wait()
	s.api.Close()
	s.challenge.Close()
	return err
}

// Ready is nil from the first load of the catalogue until the stop begins. A gateway whose services are away
// stays ready, since it still shows the sales and tells everyone else busy.
func (s *Service) Ready(context.Context) error {
	select {
	case <-s.draining:
		return errors.New("the gateway is stopping")
	default:
		return s.catalogue.Ready()
	}
}
