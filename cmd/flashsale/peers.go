package main

import (
	"context"
	"fmt"
	"net"
	"time"

	"google.golang.org/grpc"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/rpc"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// peers is how a node and the other services reach each other.
type peers struct {
	activity pb.ActivityServiceClient
	seckill  pb.SeckillServiceClient
	orders   pb.OrderServiceClient
	stock    pb.StockServiceClient
	line     pb.LineServiceClient
	// server and listener are nil for a role that serves no gRPC.
	server   *rpc.Server
	listener net.Listener
}

func (n *node) connect(ctx context.Context) (p peers, err error) {
	options := rpc.Options{Secret: n.secret, Traced: n.traceURL != ""}
	if n.rpcTLS {
		options.TLS = n.trust
	}
	conns := map[role]*grpc.ClientConn{}
	for service, addresses := range map[role]string{roleActivity: n.activityAddr, roleSeckill: n.seckillAddr, roleOrder: n.orderAddr} {
		if !n.role.dials(service) {
			continue
		}
		if conns[service], err = rpc.Dial(addresses, options); err != nil {
			return p, fmt.Errorf("%s: %w", settings.Variable(string(service)+"-addr"), err)
		}
		n.onStop(conns[service].Close)
	}

	switch {
	case n.role == roleAll:
		var local *grpc.ClientConn
		if p.listener, local, err = rpc.Local(options); err != nil {
			return p, err
		}
		n.onStop(local.Close)
		conns = map[role]*grpc.ClientConn{roleActivity: local, roleSeckill: local, roleOrder: local}
	case n.role.servesRPC():
		if p.listener, err = listen(ctx, "FLASHSALE_RPC_LISTEN", n.rpcListen); err != nil {
			return p, err
		}
	}
	if p.listener != nil {
		p.server = rpc.NewServer(options, n.log)
	}
	p.activity, p.seckill = pb.NewActivityServiceClient(conns[roleActivity]), pb.NewSeckillServiceClient(conns[roleSeckill])
	p.orders, p.stock, p.line = pb.NewOrderServiceClient(conns[roleOrder]), pb.NewStockServiceClient(conns[roleOrder]), pb.NewLineServiceClient(conns[roleOrder])
	return p, nil
}

// serveRPC gives the jobs that serve gRPC and keep its health service in step with /readyz.
func (n *node) serveRPC(p peers) []func(context.Context) error {
	if p.server == nil {
		return nil
	}
	return []func(context.Context) error{
		func(ctx context.Context) error { return p.server.Run(ctx, p.listener) },
		func(ctx context.Context) error {
			loop.Every(ctx, n.log, "health", time.Second, nil, func(ctx context.Context) error {
				ctx, cancel := context.WithTimeout(ctx, time.Second)
				defer cancel()
				p.server.SetReady(n.ready(ctx) == nil)
				return nil
			})
			return nil
		},
	}
}
