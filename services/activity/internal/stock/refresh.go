package stock

import (
	"context"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

const refreshTimeout = time.Second

// Refresh brings the stock of up to 1,000 sales up to date with the refunds that
// retired units. Without the order service they keep that of their last stock
// change, so that an admin can still find a sale and pause it.
func (k *Keeper) Refresh(ctx context.Context, sales ...*pb.Sale) {
	request := &pb.GetShiftsRequest{}
	for _, sale := range sales {
		if sale.Published {
			request.SaleIds = append(request.SaleIds, sale.Id)
		}
	}
	if request.SaleIds == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	answer, err := k.units.GetShifts(ctx, request)
	if err != nil {
		k.log.WarnContext(ctx, "showing the stock as of its last change", "error", err)
	}
	for _, sale := range sales {
		if shift, found := answer.GetShifts()[sale.Id]; found {
			sale.Stock = shift.Stock(sale.BaseStock)
		}
	}
}
