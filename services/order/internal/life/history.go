package life

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// History tells the order's story, oldest first. It is read from the times on the order and its
// payments, so it costs the hot path no rows and outlives the events. Of several extensions, it has the last.
func (o *Order) History() []*pb.Step {
	var steps []*pb.Step
	add := func(at int64, kind, detail string) {
		if at != 0 {
			steps = append(steps, &pb.Step{AtMs: at, Kind: kind, Detail: detail})
		}
	}

	add(o.CreatedAt, stateEvent(Held), fmt.Sprintf("%d × %s", len(o.Units), amount(o.Price, o.Currency)))
	add(o.ConfirmedAt, stateEvent(Unpaid), "")
	add(o.ExtendedAt, eventExtended, "")
	var lastRefund int64
	for _, p := range o.Payments {
		payment := fmt.Sprintf("payment %s of %s", p.ID, amount(p.Amount, p.Currency))
		if p.State == Applied || p.Reason == reasonRefunded {
			add(p.CreatedAt, stateEvent(Paid), payment)
		} else {
			add(p.CreatedAt, eventPaymentDue, payment+": "+p.Reason)
		}
		add(p.RefundedAt, eventPaymentRefunded, payment)
		lastRefund = max(lastRefund, p.RefundedAt)
	}
	state, why := o.Closure.outcome()
	add(o.ClosedAt, stateEvent(state), why+", and "+o.fateOfUnits())
	if o.State == Refunded {
		add(lastRefund, stateEvent(Refunded), "")
	}

	slices.SortStableFunc(steps, func(a, b *pb.Step) int { return cmp.Compare(a.AtMs, b.AtMs) })
	return steps
}

func (c Closure) outcome() (state pb.State, why string) {
	switch c {
	case ShopperCancelled:
		return Cancelled, "the shopper cancelled the order"
	case AdminCancelled:
		return Cancelled, "an admin cancelled the order"
	case AdminRefunded:
		return RefundDue, reasonRefunded
	default:
		return Expired, "the order's deadline passed"
	}
}

func amount(minor int64, currency string) string {
	return money.Format(minor, money.Currency(currency)) + " " + currency
}
