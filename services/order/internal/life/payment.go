package life

import (
	"slices"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// MaxPayments is how many payments one order records.
const MaxPayments = 50

// The states of a payment.
const (
	Applied  = pb.PaymentState_PAYMENT_STATE_APPLIED
	Owed     = pb.PaymentState_PAYMENT_STATE_REFUND_DUE
	PaidBack = pb.PaymentState_PAYMENT_STATE_REFUNDED
)

// reasonRefunded marks the one kind of payment that was applied before it came to be owed.
const reasonRefunded = "an admin refunded the order"

// Payment is money that the shop took for an order. It pays the order or is owed back.
type Payment struct {
	// ID is the shop's own.
	ID, OrderID string
	// Number is the payment's place among its order's, from 0.
	Number     int
	Amount     int64
	Currency   string
	State      pb.PaymentState
	Reason     string
	CreatedAt  int64
	RefundedAt int64
}

// Proto is the payment as the shop sees it.
func (p Payment) Proto() *pb.Payment {
	return &pb.Payment{
		Id: p.ID, OrderId: p.OrderID, Amount: p.Amount, Currency: p.Currency, State: p.State,
		Reason: p.Reason, CreatedAtMs: p.CreatedAt,
	}
}

// Payment finds one of the order's payments, or is nil.
func (o *Order) Payment(id string) *Payment {
	return o.findPayment(func(p Payment) bool { return p.ID == id })
}

func (o *Order) findPayment(match func(Payment) bool) *Payment {
	if i := slices.IndexFunc(o.Payments, match); i >= 0 {
		return &o.Payments[i]
	}
	return nil
}

// Pay records a payment. It ignores the deadline: while the order has its units, money for them is welcome.
func (o *Order) Pay(now int64, notice *pb.Payment) *problem.Error {
	if known := o.Payment(notice.Id); known != nil {
		if known.Amount != notice.Amount || known.Currency != notice.Currency {
			return problem.Conflict("that payment_id was sent before with another amount or currency")
		}
		return nil
	}
	if len(o.Payments) >= MaxPayments {
		return problem.Conflict("the order already has %d payments, so this one was not recorded; refund it", MaxPayments)
	}

	reason := o.whyOwed(notice)
	state, events := Owed, []string{eventPaymentDue}
	switch {
	case reason == "":
		o.State, o.ExpiresAt = Paid, 0
		state, events = Applied, []string{stateEvent(Paid)}
	case !o.State.Live() && o.State != RefundDue:
		o.State = RefundDue
		events = []string{stateEvent(RefundDue), eventPaymentDue}
	}
	o.HasPayments = true
	o.Payments = append(o.Payments, Payment{
		ID: notice.Id, OrderID: o.ID, Number: len(o.Payments), Amount: notice.Amount, Currency: notice.Currency,
		State: state, Reason: reason, CreatedAt: now,
	})
	o.changed(now, events...)
	return nil
}

// whyOwed is empty for a payment that pays the order.
func (o *Order) whyOwed(notice *pb.Payment) string {
	switch {
	case o.State == Held:
		return "the order was not confirmed"
	case o.State == Paid:
		return "the order was already paid"
	case o.Closure == DeadlinePassed:
		return "the order had expired"
	case o.cancelled():
		return "the order had been cancelled"
	case o.Closure == AdminRefunded:
		return "the order had been refunded"
	case notice.Currency != o.Currency:
		return "the currency is not the order's"
	case notice.Amount != o.Total():
		return "the amount is not the order's total"
	}
	return ""
}

// Refund is an admin taking back a paid order, whose payment is then owed. Without restock, its units
// are retired.
func (o *Order) Refund(now int64, restock bool) *problem.Error {
	if o.Closure == AdminRefunded {
		return o.repeatOfClosure(restock)
	}
	applied := o.findPayment(func(p Payment) bool { return p.State == Applied })
	if applied == nil {
		return o.wrongState("refunded")
	}
	applied.State, applied.Reason = Owed, reasonRefunded
	o.close(now, RefundDue, AdminRefunded, restock, eventPaymentDue)
	return nil
}

// MarkRefunded records that the shop has paid a payment back. With the last one, a refund_due order is refunded.
func (o *Order) MarkRefunded(now int64, paymentID string) *problem.Error {
	payment := o.Payment(paymentID)
	switch {
	case payment == nil:
		return problem.NotFound("payment")
	case payment.State == PaidBack:
		return nil
	case payment.State == Applied:
		return problem.Conflict("the payment pays its order; refund the order first")
	}
	payment.State, payment.RefundedAt = PaidBack, now
	events := []string{eventPaymentRefunded}
	if o.State == RefundDue && o.findPayment(func(p Payment) bool { return p.State == Owed }) == nil {
		o.State = Refunded
		events = append(events, stateEvent(Refunded))
	}
	o.changed(now, events...)
	return nil
}
