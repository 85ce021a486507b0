// Package truth reads a sale from SQL, the record, for whoever rebuilds Redis or compares it.
package truth

import (
	"context"
	"fmt"
	"iter"

	"github.com/bits-and-blooms/bitset"

	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Stock is a sale's units, one bit each.
type Stock struct {
	Shift *pb.Shift
	// Size is the stock today: the units that are free or have a live order.
	Size int64
	free *bitset.BitSet
}

// Read hands the sale's orders to visit, a page at a time, and gives the units that they leave free.
//
// It needs no snapshot, because the free units follow from the orders just as visit saw them. An order
// that closes a moment after it was read has its units missing here, and its news, which is still to
// come, returns them. One that closed a moment before has them here, and its news is then old.
func Read(ctx context.Context, client pb.StockServiceClient, terms *pb.Terms, visit func([]*pb.Holding) error) (*Stock, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := client.ReadSale(ctx, &pb.ReadSaleRequest{SaleId: terms.SaleId})
	if err != nil {
		return nil, fmt.Errorf("read the sale's orders: %w", err)
	}
	stock := &Stock{}
	err = rpc.Each(stream, func(page *pb.ReadSaleResponse) error {
		if stock.free == nil {
			top := uint(terms.BaseStock + page.Shift.GetAdded())
			stock.Shift, stock.free = page.Shift, bitset.New(top+1).FlipRange(1, top+1)
		}
		for _, order := range page.Holdings {
			if order.State.Live() {
				stock.Size += stock.take(order.Units)
			}
		}
		stock.take(page.RetiredUnits)
		return visit(page.Holdings)
	})
	if err != nil {
		return nil, fmt.Errorf("read the sale's orders: %w", err)
	}
	stock.Size += stock.Free()
	return stock, nil
}

// take counts the units that were free. A unit that changed hands during the read is seen twice.
func (s *Stock) take(units []int64) (taken int64) {
	for _, unit := range units {
		if s.Take(unit) {
			taken++
		}
	}
	return taken
}

// Take removes a unit from the free ones, and reports whether it was among them.
func (s *Stock) Take(unit int64) bool {
	free := s.free.Test(uint(unit))
	s.free.Clear(uint(unit))
	return free
}

// Free counts the free units.
func (s *Stock) Free() int64 { return int64(s.free.Count()) }

// FreeUnits lists the free units, in order.
func (s *Stock) FreeUnits() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for unit := range s.free.EachSet() {
			if !yield(int64(unit)) {
				return
			}
		}
	}
}
