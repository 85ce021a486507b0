package shopper

import (
	"context"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// The most calls that go alone at one time.
const (
	maxPersonalCalls = 512
	maxPublicCalls   = 32
)

// callAlone makes a call that has no batched form. It is refused as busy while too many are under way.
func callAlone[In, Out any](r request, room *semaphore.Weighted, call func(context.Context, *In, ...grpc.CallOption) (*Out, error), in *In) (*Out, error) {
	if !room.TryAcquire(1) {
		return nil, httpio.Refusal(pb.Code_CODE_BUSY)
	}
	defer room.Release(1)
	ctx, cancel := context.WithTimeout(httpio.Identify(r.Context(), r.w), callTimeout)
	defer cancel()
	return call(ctx, in)
}
