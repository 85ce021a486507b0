// Package life is an order's state machine. It is pure: its callers lock the rows, pass in the time and
// store what changed.
//
//	held ─confirm─▶ unpaid ─payment─▶ paid ─refund─▶ refund_due ─▶ refunded
//	  └───────────────┴─▶ expired | cancelled ─payment─▶ refund_due
//
// Every step is safe to repeat, and one that is refused leaves the order as it was.
package life

import (
	pb "example.com/flashsale/proto/flashsale/v1"
)

// The states of an order.
const (
	Held      = pb.State_STATE_HELD
	Unpaid    = pb.State_STATE_UNPAID
	Paid      = pb.State_STATE_PAID
	Expired   = pb.State_STATE_EXPIRED
	Cancelled = pb.State_STATE_CANCELLED
	RefundDue = pb.State_STATE_REFUND_DUE
	Refunded  = pb.State_STATE_REFUNDED
)

// HasDeadline reports whether an order in that state waits for its shopper, and can expire.
func HasDeadline(state pb.State) bool { return state == Held || state == Unpaid }

// Closure says why an order lost its units. The numbers are stored.
type Closure int8

// The closures. An order that is live has none.
const (
	DeadlinePassed   Closure = 1
	ShopperCancelled Closure = 2
	AdminCancelled   Closure = 3
	AdminRefunded    Closure = 4
)

// Order is a win and all that became of it. Times are Unix milliseconds, with 0 for none.
type Order struct {
	ID, SaleID, UserID string
	// Attempt says which of the shopper's wins in the sale this is, from 1.
	Attempt int32
	Units   []int64

	// The terms at the moment of the win, which later edits of the sale leave alone.
	SKU, Title, Currency string
	Price                int64
	PaySeconds           int32
	CreatedAt            int64

	State       pb.State
	Version     int32
	ExpiresAt   int64
	ConfirmedAt int64
	ExtendedAt  int64
	ClosedAt    int64
	Closure     Closure
	Restocked   bool
	// HasPayments spares most orders the look-up of Payments.
	HasPayments bool

	// Address is nil before the order is confirmed, and after its shopper is erased.
	Address  *pb.Address
	Payments []Payment

	// Events is what has happened since the order was read.
	Events []*pb.Event
}

// Total is what the shopper owes.
func (o *Order) Total() int64 { return o.Price * int64(len(o.Units)) }

// Proto is the order as its shopper and the shop see it.
func (o *Order) Proto() *pb.Order {
	order := &pb.Order{
		Id: o.ID, SaleId: o.SaleID, UserId: o.UserID, Sku: o.SKU, Title: o.Title,
		Quantity: int32(len(o.Units)), Price: o.Price, Currency: o.Currency, State: o.State,
		ExpiresAtMs: o.ExpiresAt, Address: o.Address, Version: o.Version, CreatedAtMs: o.CreatedAt,
	}
	for _, payment := range o.Payments {
		order.Payments = append(order.Payments, payment.Proto())
	}
	return order
}

// Holding is the order as Redis sees it.
func (o *Order) Holding() *pb.Holding {
	return &pb.Holding{
		OrderId: o.ID, UserId: o.UserID, State: o.State, Attempt: o.Attempt, Version: o.Version,
		ExpiresAtMs: o.ExpiresAt, Units: o.Units, Restocked: o.Restocked,
	}
}

// The events that are not named for the order's new state.
const (
	eventExtended        = "order.extended"
	eventPaymentDue      = "payment.refund_due"
	eventPaymentRefunded = "payment.refunded"
)

func stateEvent(state pb.State) string { return "order." + pb.States.Name(state) }

// changed ends a step: it raises the version, and notes the events with the order as it now stands.
func (o *Order) changed(now int64, types ...string) {
	o.Version++
	snapshot := o.Proto()
	if snapshot.Address != nil {
		// Stored events hold no personal details, so erasing a shopper need not rewrite them.
		snapshot.Address = &pb.Address{}
	}
	for _, eventType := range types {
		o.Events = append(o.Events, &pb.Event{Type: eventType, AtMs: now, Order: snapshot})
	}
}
