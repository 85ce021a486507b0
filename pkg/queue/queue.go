// Package queue carries work to the worker: through RabbitMQ, or by hand in embedded mode. All the work
// of one sale goes through one partition, in order, to one consumer at a time.
package queue

import (
	"context"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/prometheus/client_golang/prometheus"

	"example.com/flashsale/pkg/batch"
	"example.com/flashsale/pkg/telemetry"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	// Partitions is part of the stored format: changing it would move sales between queues.
	Partitions = 16
	// PublishTimeout is the longest that Publish takes.
	PublishTimeout = 3 * time.Second

	// maxItems caps the entries, orders and units in one message, and so keeps it to a few megabytes.
	maxItems   = 4000
	maxWaiting = 16
)

// Publisher sends work to the worker.
type Publisher interface {
	// Publish returns once the work is safe. After an error, it may or may not arrive.
	Publish(ctx context.Context, work *pb.Work) error
	// Ready says why Publish would fail just now, or is nil.
	Ready() error
}

// Handler does the work that has gathered in one partition. It is called again after an error: for as
// long as that is a busy problem, and otherwise a few times before the work is set aside as a dead letter.
type Handler func(ctx context.Context, work []*pb.Work) error

// Consumer feeds a worker.
type Consumer interface {
	// Consume runs the handler, for all partitions at once, until ctx ends.
	Consume(ctx context.Context, handle Handler)
	// Consuming says why no work can arrive just now, or is nil.
	Consuming() error
}

// Graveyard holds the dead letters.
type Graveyard interface {
	CountDeadLetters(ctx context.Context) (int, error)
	ListDeadLetters(ctx context.Context) ([]*pb.DeadLetter, error)
	ReplayDeadLetters(ctx context.Context, discardUndecodable bool) (*pb.ReplayDeadLettersResponse, error)
}

// Partition says which queue a sale's work goes through.
func Partition(saleID string) int { return int(xxhash.Sum64String(saleID) % Partitions) }

// lanes gathers each partition's work into messages.
type lanes [Partitions]*batch.Batcher[*pb.Work, struct{}]

func newLanes(timeout time.Duration, sizes prometheus.ObserverVec, send func(ctx context.Context, partition int, work []*pb.Work) error) *lanes {
	var all lanes
	options := batch.Options[*pb.Work]{Name: "publish", MaxSize: maxItems, Size: items, MaxWaiting: maxWaiting, Timeout: timeout, Sizes: sizes}
	for partition := range all {
		all[partition] = batch.New(options, func(ctx context.Context, work []*pb.Work) ([]struct{}, error) {
			return make([]struct{}, len(work)), send(ctx, partition, work)
		})
	}
	return &all
}

func (l *lanes) publish(ctx context.Context, work *pb.Work) error {
	// A write to a stalled broker ignores its context, so the caller keeps its own time.
	ctx, cancel := context.WithTimeout(ctx, PublishTimeout)
	defer cancel()
	work.Traceparent = telemetry.Traceparent(ctx)
	_, err := l[Partition(work.SaleId)].Do(ctx, work)
	return err
}

func (l *lanes) close() {
	for _, lane := range l {
		lane.Close()
	}
}

func items(work *pb.Work) int {
	count := len(work.GetAdmission().GetEntries())
	for _, holding := range work.GetChanges().GetHoldings() {
		count += 1 + len(holding.Units)/16
	}
	return max(count, 1)
}
