package seckill

import (
	"context"
	"errors"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/worker"
)

// WorkerDeps is what the worker needs.
type WorkerDeps struct {
	Redis      *Redis
	Queue      queue.Consumer
	Activity   pb.ActivityServiceClient
	Stock      pb.StockServiceClient
	Line       pb.LineServiceClient
	BatchSizes prometheus.ObserverVec
	Log        *slog.Logger
	Metrics    prometheus.Registerer
}

// Worker consumes the queue.
type Worker struct {
	deps   WorkerDeps
	worker *worker.Worker
}

// NewWorker makes the worker. It needs no server to be up.
func NewWorker(deps WorkerDeps) *Worker {
	return &Worker{deps, worker.New(worker.Deps{
		Gate: deps.Redis.gate, Activity: deps.Activity, Stock: deps.Stock, Line: deps.Line,
		BatchSizes: deps.BatchSizes, Log: deps.Log, Metrics: deps.Metrics,
	})}
}

// Run works until ctx ends, and then finishes the work in hand.
func (w *Worker) Run(ctx context.Context) error {
	defer w.worker.Close()
	w.deps.Queue.Consume(ctx, w.worker.Handle)
	return nil
}

// Ready says why the worker could not work, or is nil.
func (w *Worker) Ready(ctx context.Context) error {
	return errors.Join(w.deps.Redis.gate.Ping(ctx), w.deps.Queue.Consuming())
}
