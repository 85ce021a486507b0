package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/flashsale/e2e/browser"
	"example.com/flashsale/e2e/shop"
)

const demoSamples = 8

func awaitSamples(t *testing.T, s *shop.Shop, want int) (sales []shop.Sale) {
	t.Helper()
	shop.Eventually(t, func() error {
		sales = s.Visitor().Sales(nil).OK(t).Items
		return shop.Want("the number of sales", len(sales), want)
	})
	return sales
}

func TestDemoCrowdBuysTheStockThroughThePublicAPI(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Demo)
	sale := s.OpenSale(t, shop.Stock(20))
	page := browser.Open(t)
	page.Go(s.URL() + "/sales/" + sale.ID)

	page.Click("#crowd")
	page.AwaitText("#demo", "300 shoppers came: 20 won, 0 are waiting, 280 missed out.")
	page.AwaitText(".stamp", "Sold out")
	if ledger := s.Admin.Ledger(sale.ID).OK(t); ledger.Paid == 0 || ledger.Paid+ledger.Held != 20 {
		t.Errorf("the ledger is %+v, want some paid and the rest held", ledger)
	}
	s.Audit(t, sale)

	page.Go(s.URL() + "/sales/" + s.OpenSale(t, shop.DrawIn(time.Hour)).ID)
	page.Click("#crowd")
	page.AwaitText("#demo", "0 won, 300 are waiting, 0 missed out.")
}

func TestDemoRestartRepeatsNoGoodsAndLeavesSomethingToBuy(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Demo)
	seeded := awaitSamples(t, s, demoSamples)
	s.NewShopper().Win(t, seeded[0])

	// Only the first two samples are open to anyone at once.
	s.Admin.Pause(seeded[0].ID).OK(t)
	s.Admin.Pause(seeded[1].ID).OK(t)
	for _, sale := range seeded[2:] {
		if sale.State == shop.SaleScheduled {
			s.Admin.Pause(sale.ID).OK(t)
		}
	}
	s.Restart(t, s.Node(shop.Gateway))

	sales := awaitSamples(t, s, demoSamples+1)
	added := slices.IndexFunc(sales, func(sale shop.Sale) bool { return sale.SKU == seeded[0].SKU && sale.ID != seeded[0].ID })
	if added < 0 {
		t.Fatalf("no new sale of %s among %v", seeded[0].SKU, sales)
	}
	s.NewShopper().Win(t, sales[added])

	// The payment page answers only once the seeding is over.
	s.Restart(t, s.Node(shop.Gateway))
	page := browser.Open(t)
	page.Go(fmt.Sprintf("%s/demo/pay?order_id=%s&return_to=%[1]s/", s.URL(), s.Admin.Orders(nil).OK(t).Items[0].ID))
	page.AwaitVisible("#amount")
	shop.Equal(t, "sales after a second restart", len(s.Admin.Sales(nil).OK(t).Items), demoSamples+1)
}
