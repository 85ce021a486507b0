package queue

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// localTimeout leaves room for the rebuild of a large sale, which goes on after its caller has left.
const localTimeout = 10 * time.Minute

// Local is embedded mode's queue. It stores nothing: Publish hands the work to the worker and waits
// until it is done, so a failure goes to the sender and there are no dead letters.
type Local struct {
	lanes *lanes

	// mu is held for reading while the handler runs, so that Consume can wait for it.
	mu     sync.RWMutex
	handle Handler
}

// NewLocal makes a queue, which refuses work until Consume is called.
func NewLocal(sizes prometheus.ObserverVec) *Local {
	q := &Local{}
	q.lanes = newLanes(localTimeout, sizes, func(ctx context.Context, _ int, work []*pb.Work) error {
		q.mu.RLock()
		defer q.mu.RUnlock()
		if q.handle == nil {
			return errNoWorker()
		}
		return q.handle(ctx, work)
	})
	return q
}

func errNoWorker() error { return problem.Busy("the worker is not running") }

// Publish implements Publisher.
func (q *Local) Publish(ctx context.Context, work *pb.Work) error { return q.lanes.publish(ctx, work) }

// Ready implements Publisher.
func (q *Local) Ready() error {
	q.mu.RLock()
	defer q.mu.RUnlock()
	if q.handle == nil {
		return errNoWorker()
	}
	return nil
}

// Consuming implements Consumer.
func (q *Local) Consuming() error { return q.Ready() }

// Consume implements Consumer.
func (q *Local) Consume(ctx context.Context, handle Handler) {
	q.setHandler(func(call context.Context, work []*pb.Work) error {
		call, cancel := context.WithCancel(call)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		return handle(call, work)
	})
	<-ctx.Done()
	q.setHandler(nil)
}

func (q *Local) setHandler(handle Handler) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.handle = handle
}

// CountDeadLetters implements Graveyard.
func (*Local) CountDeadLetters(context.Context) (int, error) { return 0, nil }

// ListDeadLetters implements Graveyard.
func (*Local) ListDeadLetters(context.Context) ([]*pb.DeadLetter, error) { return nil, nil }

// ReplayDeadLetters implements Graveyard.
func (*Local) ReplayDeadLetters(context.Context, bool) (*pb.ReplayDeadLettersResponse, error) {
	return &pb.ReplayDeadLettersResponse{}, nil
}

// Close waits for the work under way.
func (q *Local) Close() { q.lanes.close() }
