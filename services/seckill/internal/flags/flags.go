// Package flags serves the sales' flags to the gateways' caches.
package flags

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
)

// watcherBuffer is how far a watcher may fall behind before it misses flags, which it sees by their versions.
const watcherBuffer = 1024

// Flags shares one subscription to Redis among all watchers.
type Flags struct {
	gate    *gate.Gate
	stopped chan struct{}

	mu       sync.Mutex
	watchers map[chan *pb.WatchFlagsResponse]struct{}
}

// New makes the service. Watchers hear nothing until Run is called.
func New(g *gate.Gate) *Flags {
	return &Flags{gate: g, stopped: make(chan struct{}), watchers: map[chan *pb.WatchFlagsResponse]struct{}{}}
}

// Run passes flags on until ctx ends, and then ends the watchers' streams so that the server can drain.
func (f *Flags) Run(ctx context.Context) {
	defer close(f.stopped)
	f.gate.Subscribe(ctx, func(news *pb.WatchFlagsResponse) {
		f.mu.Lock()
		defer f.mu.Unlock()
		for watcher := range f.watchers {
			select {
			case watcher <- news:
			default:
			}
		}
	})
}

// WatchFlags implements pb.SeckillServiceServer.
func (f *Flags) WatchFlags(_ *pb.WatchFlagsRequest, stream grpc.ServerStreamingServer[pb.WatchFlagsResponse]) error {
	watcher := make(chan *pb.WatchFlagsResponse, watcherBuffer)
	f.mu.Lock()
	f.watchers[watcher] = struct{}{}
	f.mu.Unlock()
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.watchers, watcher)
	}()

	// The header tells the watcher from when on it hears everything.
	if err := stream.SendHeader(nil); err != nil {
		return err
	}
	for {
		select {
		case news := <-watcher:
			if err := stream.Send(news); err != nil {
				return err
			}
		case <-f.stopped:
			return nil
		case <-stream.Context().Done():
			return nil
		}
	}
}

// GetFlags implements pb.SeckillServiceServer.
func (f *Flags) GetFlags(ctx context.Context, request *pb.GetFlagsRequest) (*pb.GetFlagsResponse, error) {
	if len(request.SaleIds) > pb.MaxBatch {
		return nil, problem.Invalid("ask for at most %d flags at once", pb.MaxBatch)
	}
	flags := make([]*pb.Flag, len(request.SaleIds))
	var looks errgroup.Group
	for i, saleID := range request.SaleIds {
		looks.Go(func() error {
			view, err := f.gate.Look(ctx, saleID)
			if err == nil {
				flags[i] = view.Flag
			}
			return err
		})
	}
	return &pb.GetFlagsResponse{Flags: flags}, looks.Wait()
}

// GetHolders implements pb.SeckillServiceServer.
func (f *Flags) GetHolders(ctx context.Context, request *pb.GetHoldersRequest) (*pb.GetHoldersResponse, error) {
	if request.Offset < 0 {
		return nil, problem.Invalid("offset must not be negative")
	}
	return f.gate.Holders(ctx, request.SaleId, request.Offset)
}
