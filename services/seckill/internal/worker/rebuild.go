package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
	"example.com/flashsale/services/seckill/internal/truth"
)

// cause is why a sale must be built anew. A step asks for that by returning it as its error.
type cause string

const (
	// load is lost, where the sale turns out to have no orders yet.
	load        cause = "load"
	lost        cause = "lost"
	stockChange cause = "stock_change"
	drift       cause = "drift"
	requested   cause = "requested"
)

func (c cause) Error() string { return "the sale needs a rebuild: " + string(c) }

var errOutsideGate = errors.New("the sale does not belong in Redis")

// rebuild builds a sale in Redis from SQL. It loads a new sale and repairs a damaged one alike, and
// never changes stock, so it is safe at any time and any number of times.
func (j *job) rebuild(ctx context.Context, why cause) error {
	found, err := j.Activity.GetTerms(ctx, &pb.GetTermsRequest{SaleId: j.saleID})
	if err != nil {
		return fmt.Errorf("get the terms: %w", err)
	}
	terms, began := found.Terms, time.Now()
	if !terms.InGate(began.UnixMilli()) {
		return errOutsideGate
	}
	if _, _, err := j.Gate.Sync(ctx, terms, gate.Loading); err != nil {
		return err
	}
	builder, err := j.Gate.Begin(ctx, j.saleID, why == requested)
	if err != nil {
		return err
	}
	defer builder.Abort(ctx)

	orders, restocked := 0, false
	stock, err := truth.Read(ctx, j.Stock, terms, func(page []*pb.Holding) error {
		orders += len(page)
		restocked = restocked || slices.ContainsFunc(page, (*pb.Holding).GetRestocked)
		return builder.AddOrders(ctx, page)
	})
	if err != nil {
		return err
	}
	if err := builder.AddUnits(ctx, stock.FreeUnits()); err != nil {
		return err
	}
	built := gate.Built{Stock: stock.Size, ShiftVersion: stock.Shift.GetVersion()}
	if built.Lined, err = j.rebuildLine(ctx, builder); err != nil {
		return fmt.Errorf("read the line: %w", err)
	}
	// SQL knows that a draw was shuffled, but not that its units went out. In an open sale the line is
	// served in any case. After the end, the next check gives them out again, which finds nothing to do if
	// that was done, unless units have come back since.
	if began.UnixMilli() < terms.EndsAtMs || restocked {
		if built.Drawn, err = j.isShuffled(ctx, terms); err != nil {
			return fmt.Errorf("look for the draw: %w", err)
		}
	}
	if j.view, err = builder.Swap(ctx, built); err != nil {
		return err
	}

	if why == lost && orders == 0 && !built.Lined {
		why = load
	}
	if why == requested {
		j.check.Rebuild = false
	}
	j.rebuilds.WithLabelValues(string(why)).Inc()
	j.Log.InfoContext(ctx, "built a sale from SQL", "sale", j.saleID, "cause", string(why),
		"orders", orders, "available", j.view.Flag.Available, "seconds", time.Since(began).Seconds())
	return j.serveLine(ctx, j.view.NowMs)
}

func (j *job) rebuildLine(ctx context.Context, builder *gate.Builder) (lined bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := j.Line.ReadLine(ctx, &pb.ReadLineRequest{SaleId: j.saleID})
	if err != nil {
		return false, err
	}
	err = rpc.Each(stream, func(page *pb.ReadLineResponse) error {
		lined = lined || len(page.Entries) > 0
		return builder.AddPlaces(ctx, page.Entries)
	})
	return lined, err
}

func (j *job) isShuffled(ctx context.Context, terms *pb.Terms) (bool, error) {
	if terms.DrawAtMs == 0 {
		return false, nil
	}
	_, err := j.Line.GetDraw(ctx, &pb.GetDrawRequest{SaleId: j.saleID})
	if problem.Is(err, pb.Code_CODE_NOT_FOUND) {
		return false, nil
	}
	return err == nil, err
}
