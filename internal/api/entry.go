package api

import (
	"encoding/hex"
	"strconv"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// State is where a shopper stands in a sale. From Held on, it is the state of their order.
type State string

// The states of an entry and of an order.
const (
	None      State = "none"
	Queued    State = "queued"
	Waiting   State = "waiting"
	SoldOut   State = "sold_out"
	Closed    State = "closed"
	Held      State = "held"
	Unpaid    State = "unpaid"
	Paid      State = "paid"
	Expired   State = "expired"
	Cancelled State = "cancelled"
	RefundDue State = "refund_due"
	Refunded  State = "refunded"
)

// NewState converts a service's state.
func NewState(state pb.State) State { return State(pb.States.Name(state)) }

// Live reports whether an order in this state has its units.
func (s State) Live() bool { return s == Held || s == Unpaid || s == Paid }

// CodeRequest asks for an order code.
type CodeRequest struct {
	// Price is the one on the shopper's screen.
	Price string `json:"price"`
	// Challenge is the widget's token, for a sale that asks for one.
	Challenge string `json:"challenge,omitempty"`
}

// OrderCode lets one shopper enter one sale at one price.
type OrderCode struct {
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

// EntryRequest enters a sale.
type EntryRequest struct {
	Code string `json:"code"`
	// Quantity is 1 when it is nil.
	Quantity *int32 `json:"quantity,omitempty"`
}

// WaitlistRequest joins a sale's line.
type WaitlistRequest struct {
	// Quantity is 1 when it is nil.
	Quantity *int32 `json:"quantity,omitempty"`
	// Price is the sale's present one when it is empty.
	Price     string `json:"price,omitempty"`
	Challenge string `json:"challenge,omitempty"`
}

// Entry is where a shopper stands in a sale.
type Entry struct {
	State     State     `json:"state"`
	OrderID   string    `json:"order_id,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// RetryAfterMS says when to poll again.
	RetryAfterMS int64 `json:"retry_after_ms,omitempty"`
	// Position counts from 1, and is 0 until the draw is done.
	Position int64  `json:"position,omitempty"`
	Ticket   string `json:"ticket,omitempty"`
}

// NewEntry converts a status that is not a refusal.
func NewEntry(status *pb.Status) Entry {
	return Entry{
		State: NewState(status.State), OrderID: status.OrderId, ExpiresAt: deadline(status.State, status.ExpiresAtMs),
		Position: status.Position, Ticket: hex.EncodeToString(status.Ticket),
	}
}

// AppendJSON writes what json.Marshal would, several times faster, as this is the answer to every poll.
// None of the strings can hold a character that needs escaping.
func (e Entry) AppendJSON(out []byte) []byte {
	out = append(append(append(out, `{"state":"`...), e.State...), '"')
	if e.OrderID != "" {
		out = append(append(append(out, `,"order_id":"`...), e.OrderID...), '"')
	}
	if !e.ExpiresAt.IsZero() {
		out = append(e.ExpiresAt.AppendFormat(append(out, `,"expires_at":"`...), time.RFC3339Nano), '"')
	}
	if e.RetryAfterMS != 0 {
		out = strconv.AppendInt(append(out, `,"retry_after_ms":`...), e.RetryAfterMS, 10)
	}
	if e.Position != 0 {
		out = strconv.AppendInt(append(out, `,"position":`...), e.Position, 10)
	}
	if e.Ticket != "" {
		out = append(append(append(out, `,"ticket":"`...), e.Ticket...), '"')
	}
	return append(out, '}')
}

// deadline is zero for an order that waits for nothing.
func deadline(state pb.State, expiresAtMs int64) time.Time {
	if state != pb.State_STATE_HELD && state != pb.State_STATE_UNPAID {
		return time.Time{}
	}
	return Time(expiresAtMs)
}
