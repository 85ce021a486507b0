// Package worker turns queued entries into orders, and keeps Redis true to SQL. Everything that moves a
// sale's units goes through its partition's one consumer, so the steps here never race with each other
// in health. They are safe when they do, as after a frozen worker wakes.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"example.com/flashsale/pkg/batch"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/telemetry"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
)

// Deps is what a worker needs.
type Deps struct {
	Gate       *gate.Gate
	Activity   pb.ActivityServiceClient
	Stock      pb.StockServiceClient
	Line       pb.LineServiceClient
	BatchSizes prometheus.ObserverVec
	Log        *slog.Logger
	Metrics    prometheus.Registerer
}

// Worker is safe for concurrent use by all partitions.
type Worker struct {
	Deps
	// stores lets the wins of all sales and partitions share transactions.
	stores   *batch.Batcher[*pb.SaleWins, *pb.SaleResults]
	verdicts *prometheus.CounterVec
	rebuilds *prometheus.CounterVec
}

// New makes a worker. Its owner calls Close.
func New(deps Deps) *Worker {
	w := &Worker{
		Deps: deps,
		verdicts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "flashsale_claims_total", Help: "Provisional orders, by what SQL made of them.",
		}, []string{"verdict"}),
		rebuilds: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "flashsale_rebuilds_total", Help: "Times that a sale was built in Redis from SQL. All causes but load and stock_change are repairs.",
		}, []string{"cause"}),
	}
	deps.Metrics.MustRegister(w.verdicts, w.rebuilds)
	for _, verdict := range pb.Verdicts.All() {
		w.verdicts.WithLabelValues(verdict)
	}
	for _, cause := range []cause{load, lost, stockChange, drift, requested} {
		w.rebuilds.WithLabelValues(string(cause))
	}
	w.stores = batch.New(batch.Options[*pb.SaleWins]{
		Name: "store", MaxSize: pb.MaxBatch, Size: func(sale *pb.SaleWins) int { return len(sale.Wins) },
		MaxWaiting: 1024, InFlight: 2, Timeout: 30 * time.Second, Sizes: deps.BatchSizes,
	}, func(ctx context.Context, sales []*pb.SaleWins) ([]*pb.SaleResults, error) {
		stored, err := w.Stock.StoreWins(ctx, &pb.StoreWinsRequest{Sales: sales})
		return stored.GetSales(), err
	})
	return w
}

// Close waits for the transactions under way.
func (w *Worker) Close() { w.stores.Close() }

// Handle is the queue's handler. It works on the partition's sales side by side.
func (w *Worker) Handle(ctx context.Context, work []*pb.Work) error {
	var jobs []*job
	bySale := map[string]*job{}
	var senders []trace.SpanContext
	for _, one := range work {
		if bySale[one.SaleId] == nil {
			bySale[one.SaleId] = &job{Worker: w, saleID: one.SaleId}
			jobs = append(jobs, bySale[one.SaleId])
		}
		if err := bySale[one.SaleId].add(one); err != nil {
			return err
		}
		if one.Traceparent != "" {
			senders = append(senders, telemetry.ParseTraceparent(one.Traceparent))
		}
	}
	ctx, span := telemetry.StartShared(ctx, "work", senders)
	defer span.End()

	errs := make([]error, len(jobs))
	var running sync.WaitGroup
	for i, j := range jobs[1:] {
		running.Go(func() { errs[i+1] = j.guardedRun(ctx) })
	}
	errs[0] = jobs[0].guardedRun(ctx)
	running.Wait()
	return errors.Join(errs...)
}

// guardedRun turns a panic into a dead letter. Otherwise the message would kill each worker in turn.
func (j *job) guardedRun(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = problem.New(pb.Code_CODE_INTERNAL, "panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = fmt.Errorf("sale %s: %w", j.saleID, err)
		}
	}()
	return j.run(ctx)
}
