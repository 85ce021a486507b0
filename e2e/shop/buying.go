package shop

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

// waitSeconds is how long one status request is held.
const waitSeconds = 5

// Answer is the last thing that a shopper was told.
type Answer struct {
	Shopper Shopper
	// Entry.State is SoldOut also when that came as a refusal.
	Entry
	// Refusal is the code of the problem that ended the attempt, if one did.
	Refusal Code
	// Err is set if the shopper got no true answer.
	Err error
}

func (a Answer) String() string {
	switch {
	case a.Err != nil:
		return a.Err.Error()
	case a.Refusal != "":
		return string(a.Refusal)
	default:
		return string(a.State)
	}
}

// Buy does what the storefront's button does: it gets a code, enters, and waits for the result.
func (s Shopper) Buy(sale Sale) Answer { return s.BuyUnits(sale, 0) }

// BuyUnits is Buy for a quantity.
func (s Shopper) BuyUnits(sale Sale, quantity int) Answer {
	code := s.Code(sale)
	if !code.Succeeded() {
		return refusal(s, code)
	}
	return s.Settle(sale, s.EnterFor(sale, code.Value.Code, quantity))
}

// Settle follows the reply to an entry or a poll until the shopper is no longer queued.
func (s Shopper) Settle(sale Sale, reply Reply[Entry]) Answer {
	deadline := time.Now().Add(Patience)
	for reply.Succeeded() && reply.Value.State == Queued {
		if time.Now().After(deadline) {
			return Answer{Shopper: s, Entry: reply.Value, Err: fmt.Errorf("still queued after %s", Patience)}
		}
		reply = s.WaitEntry(sale, waitSeconds)
	}
	if !reply.Succeeded() {
		return refusal(s, reply)
	}
	return Answer{Shopper: s, Entry: reply.Value}
}

func refusal[T any](shopper Shopper, reply Reply[T]) Answer {
	answer := Answer{Shopper: shopper, Refusal: reply.Problem.Code}
	switch {
	case reply.Problem.Code == SoldOutCode:
		answer.State = SoldOut
	case reply.Err != nil || reply.Status != reply.Problem.Code.status() || reply.retryable():
		answer.Err = errors.New(reply.String())
	}
	return answer
}

// Win buys one unit and returns the order. It ends the test if the shopper does not win.
func (s Shopper) Win(t testing.TB, sale Sale) Order {
	t.Helper()
	answer := s.Buy(sale)
	if !answer.State.Live() {
		t.Fatalf("%q was told %v, want a win", s.ID, answer)
	}
	return s.Order(answer.OrderID).OK(t)
}

// SomeAddress is a valid address.
func SomeAddress() Address {
	return Address{Recipient: "Test Recipient", Phone: "+86 138 0013 8000", Address: "1 Example Road, Shanghai", Default: true}
}

// Checkout confirms a held order with a new address, and returns it unpaid.
func (s Shopper) Checkout(t testing.TB, order Order) Order {
	t.Helper()
	return s.Confirm(order.ID, s.AddAddress(SomeAddress()).OK(t).ID).OK(t)
}

// AwaitEntry waits until the shopper's entry is in a state.
func (s Shopper) AwaitEntry(t testing.TB, sale Sale, want State) (entry Entry) {
	t.Helper()
	Eventually(t, func() error {
		entry = s.Entry(sale).OK(t)
		return Want("the entry of "+s.ID, entry.State, want)
	})
	return entry
}

// AwaitOrder waits until the shopper's order is in a state.
func (s Shopper) AwaitOrder(t testing.TB, id string, want State) (order Order) {
	t.Helper()
	Eventually(t, func() error {
		order = s.Order(id).OK(t)
		return Want("order "+id, order.State, want)
	})
	return order
}
