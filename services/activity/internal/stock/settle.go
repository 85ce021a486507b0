package stock

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/store"
)

// overdueAfter is how long CatchUp leaves a request to the call that stored it.
const overdueAfter = 3 * time.Second

// Settle carries out a stored request and returns the sale afterwards. Any
// number of nodes may settle one request at once. A refusal forgets the request,
// and after any other error it stays pending.
func (k *Keeper) Settle(ctx context.Context, request store.StockRequest) (*pb.Sale, error) {
	record, err := k.store.Read(ctx).Sale(request.SaleID)
	if err != nil {
		return nil, err
	}
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	shifted, err := k.units.ShiftStock(call, &pb.ShiftStockRequest{
		SaleId: request.SaleID, BaseStock: record.Sale.BaseStock, Key: request.Key, Delta: request.Delta,
	})
	switch {
	case err == nil:
		return k.complete(ctx, request, shifted.GetShift())
	case IsRefusal(err):
		return nil, k.forget(ctx, request, err)
	default:
		k.log.WarnContext(ctx, "a stock change waits for the order service", "sale", request.SaleID, "error", err)
		return nil, problem.Busy("the change is stored, and takes effect when the order service answers; repeat it only with the same idempotency key")
	}
}

// IsRefusal reports whether an error of Settle means that the change will never be made.
func IsRefusal(err error) bool {
	return problem.Is(err, pb.Code_CODE_CONFLICT) || problem.Is(err, pb.Code_CODE_INVALID_REQUEST)
}

func (k *Keeper) complete(ctx context.Context, request store.StockRequest, shift *pb.Shift) (*pb.Sale, error) {
	var record *store.Record
	err := k.store.Write(ctx, func(tx *store.Tx) (err error) {
		if record, err = tx.Sale(request.SaleID); err != nil {
			return err
		}
		stored, err := tx.StockRequest(request.SaleID, request.Key)
		if err != nil || stored != nil && !stored.Pending {
			return err
		}
		// Two changes may complete in the other order, and the later shift includes the earlier.
		if shift.GetVersion() >= record.ShiftVersion {
			record.Sale.Stock, record.ShiftVersion = shift.Stock(record.Sale.BaseStock), shift.GetVersion()
		}
		request.Pending = false
		return errors.Join(tx.SaveStockRequests(request), tx.Save(request.Actor, logged(record, request)))
	})
	if err != nil {
		return nil, fmt.Errorf("complete a stock change: %w", err)
	}
	return record.Sale, nil
}

// forget drops a refused request and returns the refusal. The log has a line for
// it, because whoever asked may have been told that it was stored.
func (k *Keeper) forget(ctx context.Context, request store.StockRequest, refusal error) error {
	reason, _ := problem.From(refusal)
	err := k.store.Write(ctx, func(tx *store.Tx) error {
		if dropped, err := tx.DropStockRequest(request); !dropped {
			return err
		}
		return tx.Log(&pb.Action{
			Actor: request.Actor, Kind: actionKind + "_refused", Subject: request.SaleID, Detail: fmt.Sprintf("%+d: %s", request.Delta, reason.GetDetail()),
		})
	})
	if err != nil {
		return fmt.Errorf("forget a refused stock change: %w", err)
	}
	return refusal
}

// CatchUp settles the requests that their own calls left pending.
func (k *Keeper) CatchUp(ctx context.Context) error {
	view := k.store.Read(ctx)
	pending, err := view.PendingStockRequests()
	if err != nil {
		return err
	}
	overdue := slices.DeleteFunc(pending, func(r store.StockRequest) bool { return r.AtMs > view.NowMs-overdueAfter.Milliseconds() })
	k.overdue.Set(float64(len(overdue)))
	for _, request := range overdue {
		sale, err := k.Settle(ctx, request)
		if err == nil {
			k.gate.Enforce(ctx, false, sale)
		} else if !IsRefusal(err) {
			return err
		}
		k.overdue.Dec()
	}
	return nil
}
