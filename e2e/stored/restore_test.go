package stored

import (
	"testing"

	"example.com/flashsale/e2e/shop"
)

func TestRestoreTakesTheShopBackToItsBackup(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(3), shop.Price("9.90"))
		early, late := s.NewShopper(), s.NewShopper()
		kept := early.Checkout(t, early.Win(t, sale))
		backup := t.TempDir()
		backUp(t, s, backup)
		if s.Mode == shop.Embedded {
			s.Restart(t, s.AllNodes()...)
		}

		// Redis, the gateway's memory and the queues all come to know things that the backup does not.
		lost := late.Win(t, sale)
		s.Admin.EditSale(sale.ID, shop.SaleFields{Price: "8.80"}).OK(t)
		s.Admin.ChangeStock(sale.ID, 5, "more").OK(t)
		lostSale := s.OpenSale(t)
		if s.Mode == shop.Servers {
			stop(t, s.Node(shop.Worker))
			early.Enter(lostSale, early.Code(lostSale).OK(t).Code).OK(t)
		}
		late.Checkout(t, lost)

		restore(t, s, backup)

		s.AwaitLedger(t, sale, shop.Ledger{Stock: 3, Available: 2, Unpaid: 1})
		s.Visitor().Sale(lostSale.ID).Refused(t, shop.NotFound)
		s.Pay(lost).Refused(t, shop.NotFound)
		shop.Equal(t, "the entry from after the backup", late.Entry(sale).OK(t).State, shop.None)
		shop.Equal(t, "the order from before the backup", s.Pay(kept).OK(t).State, shop.Paid)
		shop.Equal(t, "the price", late.Win(t, sale).Price, "9.90")
		answers := s.Stampede(t, sale, shop.Shoppers(5))
		shop.Equal(t, "further winners", answers.Count(shop.Held), 1)
		s.Audit(t, sale, answers)
		wantNoDeadLetters(t, s)
	})
}
