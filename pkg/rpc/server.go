package rpc

import (
	"context"
	"crypto/subtle"
	"errors"
	"log/slog"
	"net"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/telemetry"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const drainTimeout = 10 * time.Second

// Server serves the product's services to callers who know the secret, and health and reflection to anyone.
type Server struct {
	*grpc.Server
	health *health.Server
	tokens []string
	log    *slog.Logger
}

// NewServer makes a server with no service of the product on it yet.
func NewServer(options Options, log *slog.Logger) *Server {
	s := &Server{health: health.NewServer(), tokens: options.tokens(), log: log}
	serve := []grpc.ServerOption{
		grpc.Creds(options.transport()),
		grpc.MaxRecvMsgSize(maxMessageBytes),
		grpc.MaxConcurrentStreams(1024),
		grpc.NumStreamWorkers(uint32(4 * runtime.GOMAXPROCS(0))),
		grpc.StaticStreamWindowSize(windowBytes),
		grpc.StaticConnWindowSize(4 * windowBytes),
		// Clients look the name up again when a connection ages out, and so find new nodes.
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: 2 * time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingInterval / 2, PermitWithoutStream: true}),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (reply any, err error) {
			err = s.guard(ctx, info.FullMethod, func(ctx context.Context) (err error) {
				reply, err = handle(ctx, request)
				return err
			})
			return reply, err
		}),
		grpc.StreamInterceptor(func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			return s.guard(stream.Context(), info.FullMethod, func(context.Context) error { return handle(service, stream) })
		}),
	}
	if options.Traced {
		serve = append(serve, grpc.StatsHandler(otelgrpc.NewServerHandler()))
	}
	s.Server = grpc.NewServer(serve...)
	grpc_health_v1.RegisterHealthServer(s, s.health)
	reflection.Register(s)
	return s
}

// SetReady sets what the health service answers.
func (s *Server) SetReady(ready bool) {
	state := grpc_health_v1.HealthCheckResponse_NOT_SERVING
	if ready {
		state = grpc_health_v1.HealthCheckResponse_SERVING
	}
	s.health.SetServingStatus("", state)
}

// Run serves until ctx ends, then lets the calls under way finish.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	served := make(chan error, 1)
	go func() { served <- s.Serve(listener) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	s.health.Shutdown()
	overdue := time.AfterFunc(drainTimeout, s.Stop)
	defer overdue.Stop()
	s.GracefulStop()
	if err := <-served; !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// guard authenticates a call, and is the one place where its errors are logged and become problems.
func (s *Server) guard(ctx context.Context, method string, handle func(context.Context) error) (err error) {
	if strings.HasPrefix(method, "/grpc.") {
		return handle(ctx)
	}
	if !s.authentic(ctx) {
		return status.Error(codes.Unauthenticated, "the caller's FLASHSALE_SECRET differs from this service's")
	}
	if ids := metadata.ValueFromIncomingContext(ctx, requestIDHeader); len(ids) > 0 {
		ctx = telemetry.WithRequestID(ctx, ids[0])
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.log.ErrorContext(ctx, "a call panicked", "method", method, "cause", cause, "stack", string(debug.Stack()))
			err = problem.New(pb.Code_CODE_INTERNAL, "the request hit a fault in the service")
		}
	}()

	if err = handle(ctx); err == nil {
		return nil
	}
	refusal, deliberate := problem.From(err)
	if (!deliberate || refusal.Code == pb.Code_CODE_INTERNAL) && ctx.Err() == nil {
		s.log.WarnContext(ctx, "a call failed", "method", method, "error", err)
	}
	return &problem.Error{Problem: refusal}
}

func (s *Server) authentic(ctx context.Context) bool {
	for _, sent := range metadata.ValueFromIncomingContext(ctx, tokenHeader) {
		for _, token := range s.tokens {
			if subtle.ConstantTimeCompare([]byte(sent), []byte(token)) == 1 {
				return true
			}
		}
	}
	return false
}
