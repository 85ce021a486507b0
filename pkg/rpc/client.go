// Package rpc sets up gRPC between the services: authentication, balancing, deadlines and errors.
package rpc

import (
	"context"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/pkg/telemetry"
)

const (
	tokenHeader     = "authorization"
	requestIDHeader = "x-request-id"
	// A page of 1,000 sales with long descriptions is the largest message.
	maxMessageBytes = 64 << 20
	// A fixed window spares the pings with which gRPC would measure the link after every batch.
	windowBytes = 4 << 20
	// callTimeout bounds a unary call whose caller set no deadline.
	callTimeout = time.Minute
	// redialWait is how long a call waits for a service that was down, before it fails.
	redialWait   = 200 * time.Millisecond
	pingInterval = 10 * time.Second
)

// Options is what both ends of a connection share.
type Options struct {
	Secret settings.Secret
	// TLS is nil for plain connections.
	TLS    *tls.Config
	Traced bool
}

func (o Options) transport() credentials.TransportCredentials {
	if o.TLS == nil {
		return insecure.NewCredentials()
	}
	return credentials.NewTLS(o.TLS)
}

// tokens lists the accepted values of the authorization header, the one to send first.
func (o Options) tokens() []string {
	var tokens []string
	for _, key := range o.Secret.Keys("rpc") {
		tokens = append(tokens, "Bearer "+hex.EncodeToString(key))
	}
	return tokens
}

// Dial spreads calls over a service's nodes: all the addresses of one DNS name, or a comma-separated
// list. It does not wait for them, and a call fails quickly while none is up.
func Dial(addresses string, options Options, extra ...grpc.DialOption) (*grpc.ClientConn, error) {
	dial := append([]grpc.DialOption{
		grpc.WithTransportCredentials(options.transport()),
		grpc.WithPerRPCCredentials(callHeaders{options.tokens()[0]}),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithDisableServiceConfig(),
		grpc.WithNoProxy(),
		grpc.WithIdleTimeout(0),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 20 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 500 * time.Millisecond},
			MinConnectTimeout: 3 * time.Second,
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval, Timeout: 5 * time.Second, PermitWithoutStream: true}),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(4 * windowBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithUnaryInterceptor((&caller{rate.Sometimes{Interval: redialWait / 10}}).call),
	}, extra...)
	if options.Traced {
		dial = append(dial, grpc.WithStatsHandler(otelgrpc.NewClientHandler()))
	}

	target := addresses
	if strings.Contains(addresses, ",") {
		var nodes resolver.State
		for address := range strings.SplitSeq(addresses, ",") {
			address = strings.TrimSpace(address)
			host, _, err := net.SplitHostPort(address)
			if err != nil {
				return nil, err
			}
			nodes.Addresses = append(nodes.Addresses, resolver.Address{Addr: address, ServerName: host})
		}
		list := manual.NewBuilderWithScheme("list")
		list.InitialState(nodes)
		target, dial = "list:///nodes", append(dial, grpc.WithResolvers(list))
	}
	conn, err := grpc.NewClient(target, dial...)
	if err != nil {
		return nil, fmt.Errorf("dial %s: %w", addresses, err)
	}
	conn.Connect()
	return conn, nil
}

// caller sees to each unary call of one connection.
type caller struct{ redials rate.Sometimes }

func (c *caller) call(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callTimeout)
		defer cancel()
	}
	if conn.GetState() == connectivity.TransientFailure {
		// The service may have come up since the last attempt to reach it.
		c.redials.Do(conn.ResetConnectBackoff)
		redial, cancel := context.WithTimeout(ctx, redialWait)
		defer cancel()
		conn.WaitForStateChange(redial, connectivity.TransientFailure)
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

type callHeaders struct{ token string }

func (c callHeaders) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	headers := map[string]string{tokenHeader: c.token}
	if id := telemetry.RequestID(ctx); id != "" {
		headers[requestIDHeader] = id
	}
	return headers, nil
}

func (callHeaders) RequireTransportSecurity() bool { return false }

// Each hands every message of a stream to a function, until the stream ends or either fails. After a
// failure of the function, the caller must cancel the stream's context.
func Each[Message any](stream interface{ Recv() (*Message, error) }, handle func(*Message) error) error {
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := handle(message); err != nil {
			return err
		}
	}
}
