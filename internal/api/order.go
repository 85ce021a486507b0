package api

import (
	"time"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Order is a win and what became of it.
type Order struct {
	ID       string         `json:"id"`
	SaleID   string         `json:"sale_id"`
	UserID   string         `json:"user_id"`
	SKU      string         `json:"sku"`
	Title    string         `json:"title"`
	Quantity int32          `json:"quantity"`
	Price    string         `json:"price"`
	Total    string         `json:"total"`
	Currency money.Currency `json:"currency"`
	State    State          `json:"state"`
	// ExpiresAt is the deadline of a held or unpaid order.
	ExpiresAt *time.Time `json:"expires_at"`
	// Address is a copy, made when the order was confirmed.
	Address   *Address  `json:"address"`
	Payments  []Payment `json:"payments"`
	Version   int32     `json:"version"`
	CreatedAt time.Time `json:"created_at"`
}

// NewOrder converts a service's order.
func NewOrder(order *pb.Order) Order {
	currency := money.Currency(order.Currency)
	shown := Order{
		ID: order.Id, SaleID: order.SaleId, UserID: order.UserId, SKU: order.Sku, Title: order.Title, Quantity: order.Quantity,
		Price: money.Format(order.Price, currency), Total: money.Format(order.Price*int64(order.Quantity), currency),
		Currency: currency, State: NewState(order.State), Payments: Map(order.Payments, NewPayment),
		Version: order.Version, CreatedAt: Time(order.CreatedAtMs),
	}
	if at := deadline(order.State, order.ExpiresAtMs); !at.IsZero() {
		shown.ExpiresAt = &at
	}
	if order.Address != nil {
		shown.Address = new(NewAddress(order.Address))
	}
	return shown
}

// Confirmation confirms a held order.
type Confirmation struct {
	AddressID string `json:"address_id"`
}

// Address is a delivery address. In a request, the id is ignored.
type Address struct {
	ID        string `json:"id"`
	Recipient string `json:"recipient"`
	Phone     string `json:"phone"`
	Address   string `json:"address"`
	Default   bool   `json:"default"`
}

// NewAddress converts a service's address.
func NewAddress(address *pb.Address) Address {
	return Address{address.Id, address.Recipient, address.Phone, address.Address, address.IsDefault}
}

// PaymentState is what became of a payment.
type PaymentState string

// The states of a payment.
const (
	PaymentApplied   PaymentState = "applied"
	PaymentRefundDue PaymentState = "refund_due"
	PaymentRefunded  PaymentState = "refunded"
)

// PaymentNotice is the shop's word that money has arrived.
type PaymentNotice struct {
	PaymentID string `json:"payment_id"`
	OrderID   string `json:"order_id"`
	Amount    string `json:"amount"`
	Currency  string `json:"currency"`
}

// Payment is money that the shop has reported.
type Payment struct {
	ID       string         `json:"id"`
	OrderID  string         `json:"order_id"`
	Amount   string         `json:"amount"`
	Currency money.Currency `json:"currency"`
	State    PaymentState   `json:"state"`
	// Reason says why it is owed back.
	Reason    string    `json:"reason,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// NewPayment converts a service's payment.
func NewPayment(payment *pb.Payment) Payment {
	currency := money.Currency(payment.Currency)
	return Payment{
		ID: payment.Id, OrderID: payment.OrderId, Amount: money.Format(payment.Amount, currency), Currency: currency,
		State: PaymentState(pb.PaymentStates.Name(payment.State)), Reason: payment.Reason, CreatedAt: Time(payment.CreatedAtMs),
	}
}

// Event is a change of an order: the body of a webhook, and an item of the feed.
type Event struct {
	ID string `json:"id"`
	// Type is such as "order.paid" or "payment.refund_due".
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Data is the order after the change.
	Data Order `json:"data"`
}

// NewEvent converts a service's event.
func NewEvent(event *pb.Event) Event {
	return Event{ID: event.Id, Type: event.Type, Timestamp: Time(event.AtMs), Data: NewOrder(event.Order)}
}

// Step is a line in an order's history.
type Step struct {
	At     time.Time `json:"at"`
	Kind   string    `json:"kind"`
	Detail string    `json:"detail"`
}

// NewStep converts a service's step.
func NewStep(step *pb.Step) Step { return Step{Time(step.AtMs), step.Kind, step.Detail} }
