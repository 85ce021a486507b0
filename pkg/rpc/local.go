package rpc

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"
)

// Local joins the services of one process through memory. They still speak gRPC, but need no port.
func Local(options Options) (net.Listener, *grpc.ClientConn, error) {
	listener := bufconn.Listen(1 << 20)
	conn, err := Dial("passthrough:///local", options,
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
		grpc.WithDefaultCallOptions(grpc.WaitForReady(true)))
	return listener, conn, err
}
