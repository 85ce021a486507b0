// Package stock changes a sale's stock by a delta, once for each key.
//
// A draft's stock is only a number here. A published sale's units belong to the
// order service, and no transaction spans both services. So the request is
// stored first, then carried out there under its key, then marked as done; what
// a crash cuts off, CatchUp finishes.
package stock

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/store"
)

const (
	// MaxKeyBytes is the longest idempotency key.
	MaxKeyBytes = 128

	callTimeout = 30 * time.Second
	actionKind  = "sale.stock"
)

// Enforcer puts changed sales into force.
type Enforcer interface {
	Enforce(ctx context.Context, wait bool, sales ...*pb.Sale)
}

// Keeper makes stock changes.
type Keeper struct {
	store   *store.Store
	units   pb.StockServiceClient
	gate    Enforcer
	log     *slog.Logger
	overdue prometheus.Gauge
}

// New makes a keeper.
func New(sales *store.Store, units pb.StockServiceClient, gate Enforcer, log *slog.Logger, metrics prometheus.Registerer) *Keeper {
	return &Keeper{store: sales, units: units, gate: gate, log: log, overdue: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
		Name: "flashsale_stock_changes_overdue",
		Help: "Stock changes that were accepted several seconds ago and still wait for the order service.",
	})}
}

// Change makes a change, or answers as before if its key is known.
func (k *Keeper) Change(ctx context.Context, request store.StockRequest) (*pb.Sale, error) {
	if request.Key == "" || len(request.Key) > MaxKeyBytes {
		return nil, problem.Invalid("a stock change needs an idempotency key of 1 to %d bytes", MaxKeyBytes)
	}
	if request.Delta == 0 || request.Delta < -pb.MaxStock || request.Delta > pb.MaxStock {
		return nil, problem.Invalid("delta must be from -%d to %[1]d, and not 0", pb.MaxStock)
	}
	var sale *pb.Sale
	var accepted store.StockRequest
	err := k.store.Write(ctx, func(tx *store.Tx) error {
		record, err := tx.Sale(request.SaleID)
		if err != nil {
			return err
		}
		sale = record.Sale
		accepted, err = accept(tx, record, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	if accepted.Pending {
		if sale, err = k.Settle(ctx, accepted); err != nil {
			return nil, err
		}
	}
	k.gate.Enforce(ctx, true, sale)
	return sale, nil
}

// accept stores a new request, and carries out a draft's at once.
func accept(tx *store.Tx, record *store.Record, request store.StockRequest) (store.StockRequest, error) {
	earlier, err := tx.StockRequest(request.SaleID, request.Key)
	switch {
	case err != nil:
		return request, err
	case earlier != nil && earlier.Delta != request.Delta:
		return request, problem.Conflict("the idempotency key was used for a change of %+d; use a new key for a new change", earlier.Delta)
	case earlier != nil:
		return *earlier, nil
	}

	sale := record.Sale
	request.Pending, request.AtMs = sale.Published, tx.NowMs
	if !sale.Published {
		if stock := sale.Stock + request.Delta; stock < 0 {
			return request, problem.Conflict("cannot cut %d units: %d are free", -request.Delta, sale.Stock)
		} else if stock > pb.MaxStock {
			return request, problem.Conflict("a sale can have at most %d units", pb.MaxStock)
		}
		sale.Stock += request.Delta
		if err := tx.Save(request.Actor, logged(record, request)); err != nil {
			return request, err
		}
	}
	return request, tx.SaveStockRequests(request)
}

func logged(record *store.Record, request store.StockRequest) store.Change {
	return store.Change{Record: record, Kind: actionKind, Detail: fmt.Sprintf("%+d, to %d", request.Delta, record.Sale.Stock)}
}
