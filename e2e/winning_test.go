package e2e

import (
	"fmt"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
)

func TestCrowdBuysExactlyTheStock(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(100))

		answers := s.Stampede(t, sale, shop.Shoppers(2000), shop.AtOnce(200))

		if answers.Count(shop.Held) != 100 || answers.Count(shop.SoldOut) != 1900 {
			t.Errorf("shoppers were told %v, want 100 held and 1900 sold_out", answers.Tally())
		}
		shop.Equal(t, "the number of orders", len(shop.All(t, s.Admin.Orders, shop.Query{"sale_id": sale.ID})), 100)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 100, Held: 100})
		s.Audit(t, sale, answers)
	})
}

func TestFranticTappingWinsOnce(t *testing.T) {
	const taps = 100
	// Without the rate limit, all of the taps reach the stock together.
	unlimited := []shop.Option{
		shop.Set("FLASHSALE_RATE_LIMIT", "0"), shop.Set("FLASHSALE_POLL_RATE_LIMIT", "0"), shop.Nodes(shop.Gateway, 2),
	}
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(100), shop.StartsIn(time.Hour))
		shopper := s.NewShopper()
		for range taps {
			shopper.Code(sale).Refused(t, shop.NotStarted)
		}
		s.Admin.EditSale(sale.ID, shop.SaleFields{StartsAt: time.Now(), Version: sale.Version}).OK(t)
		s.AwaitSale(t, sale, func(shown shop.Sale) error { return shop.Want("the state", shown.State, shop.SaleOpen) })

		answers := make(shop.Answers, taps)
		shop.Together(taps, func(n int) { answers[n] = shopper.With(shop.Via(n)).Buy(sale) })

		if answers.Count(shop.Held) != taps {
			t.Errorf("the taps were told %v, want held each time", answers.Tally())
		}
		shop.Equal(t, "the number of orders", len(shopper.Orders(nil).OK(t).Items), 1)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 100, Available: 99, Held: 1})
		s.AwaitAvailable(t, sale, 99)
		s.Audit(t, sale, answers)
	}, unlimited...)
}

func TestWinnerOfTheLastUnitWhoStartsAgainGetsTheSameOrder(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(1))
		winner := s.NewShopper()
		order := winner.Win(t, sale)
		startAgain := func(when string) {
			for gateway := range 2 {
				answer := winner.With(shop.Via(gateway)).Buy(sale)
				if answer.State != shop.Held || answer.OrderID != order.ID {
					t.Errorf("%s, gateway %d answers %v with order %q, want held with %q", when, gateway, answer, answer.OrderID, order.ID)
				}
			}
		}

		startAgain("at once")
		s.AwaitAvailable(t, sale, 0)
		startAgain("once sold out")
		s.Admin.End(sale.ID).OK(t)
		s.AwaitSale(t, sale, func(shown shop.Sale) error { return shop.Want("the state", shown.State, shop.SaleEnded) })
		startAgain("after the end")

		s.AwaitLedger(t, sale, shop.Ledger{Stock: 1, Held: 1})
	})
}

func TestSalesAreIndependent(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		lost, other := s.OpenSale(t, shop.Stock(1)), s.OpenSale(t)
		rival, shopper := s.NewShopper(), s.NewShopper()
		rival.Win(t, lost)
		shop.Equal(t, "the first sale's answer", shopper.Buy(lost).State, shop.SoldOut)

		inOther := shopper.Win(t, other)

		s.Admin.End(lost.ID).OK(t)
		rerun := s.OpenSale(t, shop.SKU(lost.SKU), shop.StartsIn(0))
		shop.Equal(t, "the entry in the same goods' next sale", shopper.Entry(rerun).OK(t).State, shop.None)
		inRerun := shopper.Win(t, rerun)
		rival.Win(t, rerun)

		shop.Equal(t, "the order in the other sale", shopper.Entry(other).OK(t).OrderID, inOther.ID)
		shop.Equal(t, "the sale of the later order", inRerun.SaleID, rerun.ID)
		shop.Equal(t, "the order in the lost sale", shopper.Entry(lost).OK(t).OrderID, "")
	})
}

func TestShopperWhoNeverEnteredReadsNone(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(1))
		onlooker := s.NewShopper()
		shop.Equal(t, "the entry in an open sale", onlooker.Entry(sale).OK(t).State, shop.None)

		s.NewShopper().Win(t, sale)
		s.AwaitAvailable(t, sale, 0)

		shop.Equal(t, "the entry in a sold-out sale", onlooker.Entry(sale).OK(t).State, shop.None)
	})
}

func TestIDsThatDifferInCaseOrSpaceAreDifferentShoppers(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(10))
		ids := []string{"aB", "Ab", "aB "}
		var orders []shop.Order
		for _, id := range ids {
			shop.Equal(t, fmt.Sprintf("the entry of %q", id), s.Shopper(id).Entry(sale).OK(t).State, shop.None)
			orders = append(orders, s.Shopper(id).Win(t, sale))
		}

		s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 7, Held: 3})
		for n, id := range ids {
			stored := s.Admin.Orders(shop.Query{"sale_id": sale.ID, "user_id": id}).OK(t).Items
			if len(stored) != 1 || stored[0].ID != orders[n].ID || stored[0].UserID != id {
				t.Errorf("the orders of %q are %+v, want only %s", id, stored, orders[n].ID)
			}
			s.Shopper(id).Order(orders[(n+1)%len(ids)].ID).Refused(t, shop.NotFound)
		}
	})
}

func TestAskingForMoreThanIsLeftTakesNothing(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(5), shop.Limit(3))

		first := s.NewShopper().BuyUnits(sale, 3)
		tooMany := s.NewShopper().BuyUnits(sale, 3)
		modest := s.NewShopper().BuyUnits(sale, 1)

		shop.Equal(t, "the answer to three of five", first.State, shop.Held)
		shop.Equal(t, "the answer to three of two", tooMany.State, shop.SoldOut)
		shop.Equal(t, "the answer to one of two", modest.State, shop.Held)
		shop.Equal(t, "the total of three", first.Shopper.Order(first.OrderID).OK(t).Total, "29.70")
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 5, Available: 1, Held: 4})
		s.Audit(t, sale, shop.Answers{first, tooMany, modest})
	})
}

func TestEmbeddedModeKeepsItsWinsAcrossAKill(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(400))
	early := s.Stampede(t, sale, shop.Shoppers(50))

	crowd := make(chan shop.Answers, 1)
	go func() {
		defer close(crowd)
		crowd <- s.Stampede(t, sale, shop.Shoppers(500), shop.AtOnce(10), shop.Persistent())
	}()
	t.Cleanup(func() { <-crowd })
	shop.Eventually(t, func() error {
		return shop.Want("whether the crowd is buying", s.Admin.Ledger(sale.ID).OK(t).Held > len(early), true)
	})
	s.Restart(t, s.AllNodes()...)
	late := <-crowd

	for _, answer := range early {
		shop.Equal(t, "the order won before the kill", answer.Shopper.AwaitEntry(t, sale, shop.Held).OrderID, answer.OrderID)
	}
	if late.Count(shop.Held) != 350 || late.Count(shop.SoldOut) != 150 {
		t.Errorf("shoppers were told %v, want 350 held and 150 sold_out", late.Tally())
	}
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 400, Held: 400})
	s.Audit(t, sale, early, late)
}
