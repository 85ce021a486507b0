// Package deadletters lets an operator see and replay the messages that the worker gave up on.
package deadletters

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const countEvery = 5 * time.Second

// DeadLetters is safe for concurrent use.
type DeadLetters struct {
	graveyard queue.Graveyard
	log       *slog.Logger
	count     prometheus.Gauge
}

// New makes the service.
func New(graveyard queue.Graveyard, log *slog.Logger, metrics prometheus.Registerer) *DeadLetters {
	count := prometheus.NewGauge(prometheus.GaugeOpts{Name: "flashsale_dead_letters", Help: "Messages that the worker gave up on."})
	metrics.MustRegister(count)
	return &DeadLetters{graveyard, log, count}
}

// Run keeps the metric current until ctx ends.
func (d *DeadLetters) Run(ctx context.Context) {
	loop.Every(ctx, d.log, "count dead letters", countEvery, nil, func(ctx context.Context) error {
		count, err := d.graveyard.CountDeadLetters(ctx)
		if err == nil {
			d.count.Set(float64(count))
		}
		return err
	})
}

// ListDeadLetters implements pb.SeckillServiceServer.
func (d *DeadLetters) ListDeadLetters(ctx context.Context, _ *pb.ListDeadLettersRequest) (*pb.ListDeadLettersResponse, error) {
	letters, err := d.graveyard.ListDeadLetters(ctx)
	return &pb.ListDeadLettersResponse{Letters: letters}, err
}

// ReplayDeadLetters implements pb.SeckillServiceServer.
func (d *DeadLetters) ReplayDeadLetters(ctx context.Context, request *pb.ReplayDeadLettersRequest) (*pb.ReplayDeadLettersResponse, error) {
	return d.graveyard.ReplayDeadLetters(ctx, request.DiscardUndecodable)
}
