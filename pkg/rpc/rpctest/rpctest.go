// Package rpctest serves a service to its tests over real gRPC.
package rpctest

import (
	"context"
	"log/slog"
	"testing"

	"google.golang.org/grpc"

	"example.com/flashsale/pkg/rpc"
	"example.com/flashsale/pkg/settings"
)

// Serve runs the services that register adds until the test ends, and gives a connection to them.
func Serve(t testing.TB, register func(grpc.ServiceRegistrar)) *grpc.ClientConn {
	t.Helper()
	options := rpc.Options{Secret: settings.Secret{Current: t.Name()}}
	server := rpc.NewServer(options, slog.New(slog.NewTextHandler(t.Output(), nil)))
	register(server)
	listener, conn, err := rpc.Local(options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Run(ctx, listener) }()
	t.Cleanup(func() {
		_ = conn.Close()
		stop()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return conn
}
