package life

import (
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const msPerSecond = 1000

// Win starts an order. With an address, which only automatic checkout has, it is unpaid at once.
func Win(now int64, terms *pb.Terms, win *pb.Win, attempt int32, address *pb.Address) *Order {
	o := &Order{
		ID: win.OrderId, SaleID: terms.SaleId, UserID: win.UserId, Attempt: attempt, Units: win.Units,
		SKU: terms.Sku, Title: terms.Title, Currency: terms.Currency, Price: win.Price, PaySeconds: terms.PaySeconds,
		CreatedAt: now, State: Held, ExpiresAt: now + int64(terms.HoldSeconds)*msPerSecond,
	}
	switch {
	case address != nil:
		o.checkOut(now, address)
	case win.FromLine:
		// This shopper may have left hours ago, so the shop must be able to call them back.
		o.changed(now, stateEvent(Held))
	default:
		o.Version = 1
	}
	return o
}

// Confirm gives a held order a copy of an address from the shopper's book: the one named, or else the
// default. Its payment deadline starts now.
func (o *Order) Confirm(now int64, addressID string, book Book) *problem.Error {
	switch {
	case o.State == Unpaid || o.State == Paid:
		if addressID != "" && o.Address != nil && o.Address.Id != addressID {
			return problem.Conflict("the order is already confirmed, with another address")
		}
		return nil
	case o.State != Held:
		return o.wrongState("confirmed")
	case now >= o.ExpiresAt:
		return problem.Conflict("the hold has run out, so the order cannot be confirmed")
	}
	address, refusal := book.choose(addressID)
	if refusal == nil {
		o.checkOut(now, address)
	}
	return refusal
}

func (o *Order) checkOut(now int64, to *pb.Address) {
	o.Address = &pb.Address{Id: to.Id, Recipient: to.Recipient, Phone: to.Phone, Address: to.Address}
	o.State, o.ConfirmedAt, o.ExpiresAt = Unpaid, now, now+int64(o.PaySeconds)*msPerSecond
	o.changed(now, stateEvent(Unpaid))
}

// Expire closes an order whose deadline has passed, and leaves any other alone.
func (o *Order) Expire(now int64) {
	if HasDeadline(o.State) && o.ExpiresAt <= now {
		o.close(now, Expired, DeadlinePassed, true)
	}
}

// Cancel is the shopper giving up an order that is not paid.
func (o *Order) Cancel(now int64) *problem.Error {
	if o.cancelled() {
		return nil
	}
	return o.cancel(now, ShopperCancelled, true)
}

// Revoke is an admin cancelling an order that is not paid. Without restock, its units are retired.
func (o *Order) Revoke(now int64, restock bool) *problem.Error {
	if o.cancelled() {
		return o.repeatOfClosure(restock)
	}
	return o.cancel(now, AdminCancelled, restock)
}

func (o *Order) cancelled() bool { return o.Closure == ShopperCancelled || o.Closure == AdminCancelled }

func (o *Order) cancel(now int64, why Closure, restock bool) *problem.Error {
	if !HasDeadline(o.State) {
		return o.wrongState("cancelled")
	}
	o.close(now, Cancelled, why, restock)
	return nil
}

// repeatOfClosure refuses to pass off as a repeat a request that wants another fate for the units.
func (o *Order) repeatOfClosure(restock bool) *problem.Error {
	if restock != o.Restocked {
		return problem.Conflict("the order is already closed, and %s", o.fateOfUnits())
	}
	return nil
}

func (o *Order) fateOfUnits() string {
	if o.Restocked {
		return "its units went back on sale"
	}
	return "its units were retired"
}

func (o *Order) close(now int64, state pb.State, why Closure, restock bool, moreEvents ...string) {
	o.State, o.ExpiresAt, o.ClosedAt, o.Closure, o.Restocked = state, 0, now, why, restock
	o.changed(now, append([]string{stateEvent(state)}, moreEvents...)...)
}

// lastExtendedVersion keeps enough versions for the rest of an order's life: each payment can come and be
// refunded, and the order can be closed.
const lastExtendedVersion = pb.MaxOrderVersion - 2*MaxPayments - 1

// Extend moves an unpaid order's deadline forward, and reports whether it did.
func (o *Order) Extend(now, until int64) bool {
	if o.State != Unpaid || until <= o.ExpiresAt || o.Version >= lastExtendedVersion {
		return false
	}
	o.ExpiresAt, o.ExtendedAt = until, now
	o.changed(now, eventExtended)
	return true
}

func (o *Order) wrongState(deed string) *problem.Error {
	return problem.Conflict("the order is %s, so it cannot be %s", pb.States.Name(o.State), deed)
}
