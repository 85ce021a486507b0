package e2e

import (
	"testing"

	"example.com/flashsale/e2e/shop"
)

func TestAShopperWhoCancelsCanEnterAgainAtOnce(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, ann := s.OpenSale(t, shop.Stock(1)), s.NewShopper().With(shop.Via(0))
		first := ann.Win(t, sale)
		code := ann.Code(sale).OK(t).Code
		ann.Cancel(first.ID).OK(t)
		again := ann.Settle(sale, ann.Enter(sale, code))
		if again.OrderID == "" || again.OrderID == first.ID {
			t.Errorf("after cancelling %s, entering gave %v, want a new order", first.ID, again)
		}
	})
}

func TestAnEntryNeverContradictsTheOrderThatWasJustShown(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	sale, ann, bob := s.OpenSale(t), s.NewShopper(), s.NewShopper()
	bought, dropped := ann.Win(t, sale), bob.Win(t, sale)
	annsCode, bobsCode := ann.Code(sale).OK(t).Code, bob.Code(sale).OK(t).Code

	// Without the worker, Redis hears of no change.
	s.Node(shop.Worker).Freeze()
	bought = ann.Checkout(t, bought)
	shop.Equal(t, "the entry after confirming", ann.Entry(sale).OK(t).State, shop.Unpaid)
	s.Pay(bought).OK(t)
	shop.Equal(t, "the entry after paying", ann.Entry(sale).OK(t).State, shop.Paid)
	shop.Equal(t, "entering after paying", ann.Enter(sale, annsCode).OK(t).State, shop.Paid)
	bob.Cancel(dropped.ID).OK(t)
	shop.Equal(t, "the entry after cancelling", bob.Entry(sale).OK(t).State, shop.Cancelled)
	bob.With(shop.NoRetry()).Enter(sale, bobsCode).Refused(t, shop.Busy)

	s.Node(shop.Worker).Thaw()
	bob.Win(t, sale)
	s.Audit(t, sale)
}
