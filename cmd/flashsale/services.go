package main

import (
	"context"

	"google.golang.org/grpc"

	"example.com/flashsale/services/activity"
	"example.com/flashsale/services/gateway"
	"example.com/flashsale/services/order"
	"example.com/flashsale/services/seckill"
)

// service is a role that is called over gRPC.
type service interface {
	Register(grpc.ServiceRegistrar)
	Run(context.Context) error
	Ready(context.Context) error
}

// startServices starts the role's services. They stop in reverse: first the gateway, then the jobs that
// feed the queue, the worker, and last the gRPC server that all of those call.
func (n *node) startServices(ctx context.Context, s servers, demo *guest) error {
	p, err := n.connect(ctx)
	if err != nil {
		return err
	}
	add := func(added service) func(context.Context) error {
		added.Register(p.server)
		n.checks = append(n.checks, added.Ready)
		return added.Run
	}

	var feeders []func(context.Context) error
	if n.role.runs(roleOrder) {
		orders, err := order.New(ctx, n.order, order.Deps{DB: s.orderDB, Queue: s.publisher, BatchSizes: n.sizes, Log: n.log, Metrics: n.metrics})
		if err != nil {
			return err
		}
		feeders = append(feeders, add(orders))
	}
	if n.role.runs(roleActivity) {
		sales, err := activity.New(ctx, n.activity, activity.Deps{
			DB: s.activityDB, Shop: n.shop, Seckill: p.seckill, Stock: p.stock, Log: n.log, Metrics: n.metrics,
		})
		if err != nil {
			return err
		}
		feeders = append(feeders, add(sales))
	}
	serving := n.serveRPC(p)
	if n.role.runs(roleSeckill) {
		// It stops with the server, whose drain waits for the streams that it ends.
		serving = append(serving, add(seckill.New(n.seckill, seckill.Deps{
			Redis: s.redis, Queue: s.publisher, DeadLetters: s.graveyard, Secret: n.secret,
			Activity: p.activity, Orders: p.orders, Stock: p.stock, Line: p.line, Log: n.log, Metrics: n.metrics,
		})))
	}
	n.start(serving...)

	if n.role.runs(roleWorker) {
		worker := seckill.NewWorker(seckill.WorkerDeps{
			Redis: s.redis, Queue: s.consumer, Activity: p.activity, Stock: p.stock, Line: p.line,
			BatchSizes: n.sizes, Log: n.log, Metrics: n.metrics,
		})
		n.checks = append(n.checks, worker.Ready)
		n.start(worker.Run)
	}
	n.start(feeders...)
	if n.role.runs(roleGateway) {
		return n.startGateway(ctx, p, demo)
	}
	return nil
}

func (n *node) startGateway(ctx context.Context, p peers, demo *guest) error {
	deps := gateway.Deps{
		Shop: n.shop, Secret: n.secret, Activity: p.activity, Seckill: p.seckill, Orders: p.orders, Stock: p.stock, Line: p.line,
		Traced: n.traceURL != "", BatchSizes: n.sizes, Log: n.log, Metrics: n.metrics,
	}
	if demo != nil {
		deps.Demo = demo.handler
	}
	front, err := gateway.New(ctx, n.gateway, deps)
	if err != nil {
		return err
	}
	n.checks = append(n.checks, front.Ready)
	n.start(front.Run)
	shopper, admin := front.Addrs()
	n.log.InfoContext(ctx, "listening", "shoppers", shopper.String(), "admins", admin.String())
	if demo != nil {
		n.start(func(ctx context.Context) error { return demo.run(ctx, front) })
	}
	return nil
}
