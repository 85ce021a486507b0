package drills

import (
	"errors"
	"fmt"
	"testing"

	"example.com/flashsale/e2e/shop"
)

// finish ends a drill in which Redis kept its data, so that no entry may have been forgotten.
func (d *drill) finish(t *testing.T) {
	t.Helper()
	d.finishAfterRedisLoss(t)
	shop.Equal(t, "the number of entries that were told queued and then none", d.crowd.forgotten.Load(), 0)
}

// finishAfterRedisLoss sends the crowd home and checks the promises.
func (d *drill) finishAfterRedisLoss(t *testing.T) {
	t.Helper()
	must(t, d.WaitReady(t.Context()))
	d.awaitSelling(t)
	d.crowd.leave()
	d.AwaitLedger(t, d.scarce, shop.Ledger{Stock: d.scarce.Stock, Available: d.scarce.Stock})
	d.Admin.EditSale(d.scarce.ID, shop.SaleFields{HoldSeconds: 3600}).OK(t)

	for _, sale := range []shop.Sale{d.roomy, d.scarce} {
		d.Audit(t, sale, d.compareStories(t, sale))
		sellOut(t, d.Shop, sale)
	}
	t.Logf("%d shoppers, %d wins, %d requests repeated, %d entries made again",
		len(d.crowd.stories), d.crowd.wins.Load(), len(d.crowd.failures), d.crowd.forgotten.Load())
}

// compareStories checks that each order is as its shopper last heard, and gives the sale's answers.
func (d *drill) compareStories(t *testing.T, sale shop.Sale) (answers shop.Answers) {
	t.Helper()
	stored := map[string]shop.Order{}
	for _, order := range shop.All(t, d.Admin.Orders, shop.Query{"sale_id": sale.ID}) {
		stored[order.ID] = order
	}
	var faults []error
	for _, told := range d.crowd.stories {
		if told.saleID != sale.ID {
			continue
		}
		answers = append(answers, told.Answer)
		if err := told.check(stored[told.OrderID], sale.ID == d.scarce.ID); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", told.Shopper.ID, err))
		}
	}
	report(t, "shoppers were misled", faults)
	return answers
}

func (s story) check(stored shop.Order, lapses bool) error {
	if s.Err != nil {
		return s.Err
	}
	if s.OrderID == "" {
		return shop.Want("the result", s.State, shop.SoldOut)
	}
	state, payments := s.State, 0
	if lapses && state.Live() {
		state = shop.Expired
	}
	if state == shop.Paid {
		payments = 1
	}
	return errors.Join(
		shop.Want("order "+s.OrderID, stored.State, state),
		shop.Want("its quantity", stored.Quantity, s.quantity),
		shop.Want("the number of its payments", len(stored.Payments), payments))
}

func report(t *testing.T, what string, faults []error) {
	t.Helper()
	if len(faults) > 0 {
		t.Errorf("%d %s:\n%v", len(faults), what, errors.Join(faults[:min(len(faults), 10)]...))
	}
}

// sellOut buys exactly what the stored orders leave of the stock, and then finds nothing more to buy.
// It counts for itself, so it does not rest on the product's ledger or audit.
func sellOut(t *testing.T, s *shop.Shop, sale shop.Sale) {
	t.Helper()
	left := sale.Stock - unitsSold(t, s, sale)
	s.AwaitAvailable(t, sale, left)
	var answers shop.Answers
	for left > 0 {
		quantity := min(left, sale.Limit)
		answer := s.NewShopper().BuyUnits(sale, quantity)
		if answer.State != shop.Held {
			t.Fatalf("undersold: %d units are left, and a shopper who wants %d is told %v", left, quantity, answer)
		}
		answers, left = append(answers, answer), left-quantity
	}
	late := s.NewShopper().Buy(sale)
	shop.Equal(t, "the answer after the last unit", late.State, shop.SoldOut)
	shop.Equal(t, "the number of units in live orders", unitsSold(t, s, sale), sale.Stock)
	s.Audit(t, sale, append(answers, late))
}

func unitsSold(t *testing.T, s *shop.Shop, sale shop.Sale) (units int) {
	t.Helper()
	for _, order := range shop.All(t, s.Admin.Orders, shop.Query{"sale_id": sale.ID}) {
		if order.State.Live() {
			units += order.Quantity
		}
	}
	return units
}
