package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

func wantMention(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// goodsFile is a file to import, with one row for each sale.
func goodsFile(sales ...shop.SaleFields) []byte {
	file := []byte("sku,title,price,stock,starts_at,ends_at,hold_seconds\n")
	for _, sale := range sales {
		file = fmt.Appendf(file, "%s,%s,%s,%d,%s,%s,%d\n", sale.SKU, sale.Title, sale.Price, sale.Stock,
			sale.StartsAt.Format(time.RFC3339), sale.EndsAt.Format(time.RFC3339), sale.HoldSeconds)
	}
	return file
}

func TestEditsImportsAndRestartsLeaveTheStockAlone(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		file, publish := goodsFile(shop.NewSale(shop.Stock(100))), url.Values{"publish": {"true"}}
		sale := s.Admin.Import(file, publish).OK(t).Items[0]
		s.AwaitAvailable(t, sale, 100)
		first := s.Stampede(t, sale, shop.Shoppers(40))
		want := shop.Ledger{Stock: 100, Available: 60, Held: 40}
		s.AwaitLedger(t, sale, want)

		shop.Equal(t, "available after the edit", s.Admin.EditSale(sale.ID, shop.SaleFields{Title: "Kettle"}).OK(t).Available, 60)
		again := s.Admin.Import(file, publish).OK(t)
		shop.Equal(t, "the sales that the second import left unchanged", again.Unchanged, 1)
		shop.Equal(t, "available after the import", again.Items[0].Available, 60)
		s.Restart(t, s.AllNodes()...)

		s.AwaitLedger(t, sale, want)
		s.AwaitAvailable(t, sale, 60)
		rest := s.Stampede(t, sale, shop.Shoppers(80))
		shop.Equal(t, "the winners after the restart", rest.Count(shop.Held), 60)
		s.Audit(t, sale, first, rest)
	})
}

func TestStockChangesCountOnceAndSurviveALossOfRedis(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers, shop.Nodes(shop.Gateway, 2))
	sale := s.OpenSale(t, shop.Stock(5))
	first := s.Stampede(t, sale, shop.Shoppers(10))
	s.AwaitAvailable(t, sale, 0)

	shop.Together(2, func(n int) {
		added, err := s.Admin.With(shop.Via(n)).ChangeStock(sale.ID, +20, "delivery").Result()
		if err != nil || added.Stock != 25 {
			t.Errorf("the stock is %d, want 25: %v", added.Stock, err)
		}
	})
	s.AwaitAvailable(t, sale, 20)
	s.Admin.ChangeStock(sale.ID, +21, "delivery").Refused(t, shop.Conflict)

	s.Admin.ChangeStock(sale.ID, +10, "second delivery").OK(t)
	wantMention(t, "the refusal", s.Admin.ChangeStock(sale.ID, -500, "too much").Refused(t, shop.Conflict).Detail, "30")
	shop.Equal(t, "the stock", s.Admin.ChangeStock(sale.ID, -10, "breakage").OK(t).Stock, 25)

	client := redis.NewClient(&redis.Options{Addr: s.Redis.Port.Addr()})
	defer client.Close()
	if err := client.FlushAll(t.Context()).Err(); err != nil {
		t.Fatal(err)
	}
	shop.Equal(t, "available without Redis", s.Admin.Sale(sale.ID).OK(t).Available, 20)
	rest := s.Stampede(t, sale, shop.Shoppers(50), shop.Persistent())
	shop.Equal(t, "the winners after the wipe", rest.Count(shop.Held), 20)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 25, Held: 25})
	s.Audit(t, sale, first, rest)
}

func TestPriceChangeSurprisesNobody(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Price("9.90"))
		holder, withCode, onThePage := s.NewShopper(), s.NewShopper(), s.NewShopper().With(shop.Via(1))
		order := holder.Win(t, sale)
		code := withCode.Code(sale).OK(t).Code

		dearer := s.Admin.EditSale(sale.ID, shop.SaleFields{Price: "99.00"}).OK(t)

		withCode.Enter(sale, code).Refused(t, shop.PriceChanged)
		onThePage.Code(sale).Refused(t, shop.PriceChanged)
		paid := s.Pay(holder.Checkout(t, order)).OK(t)
		shop.Equal(t, "the holder's order", paid.State, shop.Paid)
		shop.Equal(t, "the holder's total", paid.Total, "9.90")
		shop.Equal(t, "the total at the new price", onThePage.Win(t, dearer).Total, "99.00")
	})
}

func TestPauseClosesTheQueueAndLetsTheUnpaidPay(t *testing.T) {
	t.Parallel()
	const queued, unpaid = 3000, 80
	s := shop.Start(t, shop.Servers)
	sale := s.OpenSale(t, shop.Stock(100))
	var orders []shop.Order
	for _, won := range s.Stampede(t, sale, shop.Shoppers(unpaid)) {
		orders = append(orders, won.Shopper.Checkout(t, shop.Order{ID: won.OrderID}))
	}
	crowd, codes := make([]shop.Shopper, queued), make([]string, queued)
	everyone := func(do func(i int) error) {
		const atOnce = 100
		shop.Together(atOnce, func(first int) {
			for i := first; i < queued; i += atOnce {
				if err := do(i); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	everyone(func(i int) error {
		crowd[i] = s.NewShopper()
		code, err := crowd[i].Code(sale).Result()
		codes[i] = code.Code
		return err
	})

	s.Node(shop.Worker).Freeze()
	everyone(func(i int) error {
		return shop.Want("the entry", crowd[i].Enter(sale, codes[i]).Value.State, shop.Queued)
	})
	paused := shop.Call[api.AdminSale](s.Admin.Client, http.MethodPost, "/admin/v1/sales/"+sale.ID+"/pause", nil).OK(t)
	shop.Equal(t, "the sale", paused.State, api.SalePaused)
	shop.Equal(t, "the backlog", paused.Backlog, queued)
	s.Node(shop.Worker).Thaw()
	everyone(func(i int) error {
		return shop.Want("the answer", crowd[i].Settle(sale, crowd[i].Entry(sale)).State, shop.Closed)
	})
	crowd[0].Code(sale).Refused(t, shop.Paused)

	until := time.Now().Add(3 * time.Hour).Truncate(time.Second)
	request := api.ExtendRequest{Until: until.Format(time.RFC3339)}
	extension := shop.Call[api.Extension](s.Admin.Client, http.MethodPost, "/admin/v1/sales/"+sale.ID+"/extend", request).OK(t)
	shop.Equal(t, "the orders extended", extension.Extended, unpaid)
	for _, order := range orders {
		shop.Equal(t, "the deadline", s.Admin.Order(order.ID).OK(t).ExpiresAt.Unix(), until.Unix())
		shop.Equal(t, "the order", s.Pay(order).OK(t).State, shop.Paid)
	}

	s.Admin.Resume(sale.ID).OK(t)
	crowd[0].Win(t, sale)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 100, Available: 19, Held: 1, Paid: unpaid})
	s.Audit(t, sale)
}

func TestSalePublishedAtTheLastMomentOpensOnTime(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.StartsIn(3*time.Second))
		s.WaitUntil(t, sale.StartsAt)

		// Without retries, a sale that is loaded late would show as busy.
		shopper := s.NewShopper()
		once := shopper.With(shop.NoRetry())
		entry := once.Enter(sale, once.Code(sale).OK(t).Code)
		shop.Equal(t, "the answer", shopper.Settle(sale, entry).State, shop.Held)
	})
}

func TestSaleOpensOnceTheSchedulerIsBack(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	// With seckill away, the publication cannot load the sale, and only the scheduler is left to.
	s.Node(shop.Seckill).Kill()
	sale := s.OpenSale(t, shop.StartsIn(2*time.Second))
	s.Node(shop.Activity).Kill()
	s.WaitUntil(t, sale.StartsAt)

	s.Restart(t, s.Node(shop.Seckill), s.Node(shop.Activity))
	shop.Eventually(t, func() error {
		shown, err := shop.Call[api.AdminSale](s.Admin.Client, http.MethodGet, "/admin/v1/sales/"+sale.ID, nil).Result()
		if err != nil {
			return err
		}
		return shop.Want("loaded", shown.Loaded, true)
	})
	s.NewShopper().Win(t, sale)
	s.Audit(t, sale)
}

func TestTimesThatTheClocksSkipOrRepeatNeedAnOffset(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_TIMEZONE", "Europe/Berlin"))
	create := func(start string) shop.Reply[api.AdminSale] {
		return shop.Call[api.AdminSale](s.Admin.Client, http.MethodPost, "/admin/v1/sales", api.SaleInput{
			SKU: api.Set(shop.NewSale().SKU), Title: api.Set("Kettle"), Price: api.Set("9.90"), Stock: api.Set[int64](1),
			StartsAt: api.Set(start), EndsAt: api.Set("2031-12-01T00:00"),
		})
	}

	wantMention(t, "the refusal", create("2031-03-30T02:30").Refused(t, shop.InvalidRequest).Detail, "starts_at", "no such time", "Europe/Berlin")
	wantMention(t, "the refusal", create("2031-10-26T02:30").Refused(t, shop.InvalidRequest).Detail, "starts_at", "ambiguous", "Europe/Berlin")
	shop.Equal(t, "the sales stored", len(s.Admin.Sales(nil).OK(t).Items), 0)

	for typed, want := range map[string]string{
		"2031-03-30T02:30:00+01:00": "2031-03-30T01:30:00Z",
		"2031-10-26T02:30:00+02:00": "2031-10-26T00:30:00Z",
		"2031-10-26T02:30:00+01:00": "2031-10-26T01:30:00Z",
		"2031-07-01 10:00":          "2031-07-01T08:00:00Z",
	} {
		sale := create(typed).OK(t)
		shop.Equal(t, "the start for "+typed, sale.StartsAt.Format(time.RFC3339), want)
		shop.Equal(t, "the zone", sale.Timezone, "Europe/Berlin")
	}
	// The clocks go back on that day, which has 25 hours.
	day := shop.Query{"starts_before": "2031-10-25", "ends_after": "2031-11-30"}
	shop.Equal(t, "the sales that start by the day before", len(s.Admin.Sales(day).OK(t).Items), 2)
}

func TestMarkupStaysTextAndScriptAddressesAreRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		const title = `<script>alert("x")</script>`
		sale := s.OpenSale(t, func(f *shop.SaleFields) { f.Title = title })
		shown := s.Visitor().Sale(sale.ID)
		shop.Equal(t, "the title", shown.OK(t).Title, title)
		shop.Equal(t, "the type", shown.Header.Get("Content-Type"), "application/json")
		shop.Equal(t, "whether the body has a tag", strings.Contains(string(shown.Body), "<"), false)

		for _, address := range []string{"javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,x", "//elsewhere.example/x"} {
			s.Admin.CreateSale(shop.NewSale(func(f *shop.SaleFields) { f.ImageURL = address })).Refused(t, shop.InvalidRequest)
			s.Admin.EditSale(sale.ID, shop.SaleFields{ImageURL: address}).Refused(t, shop.InvalidRequest)
		}
		shop.Equal(t, "the version", s.Admin.Sale(sale.ID).OK(t).Version, sale.Version)
	})
}

func TestStaleEditIsRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		etag := s.Admin.Sale(sale.ID).Header.Get("ETag")
		var edits [2]shop.Reply[shop.Sale]
		shop.Together(len(edits), func(n int) {
			edits[n] = s.Admin.With(shop.Via(n)).EditSale(sale.ID, shop.SaleFields{Title: fmt.Sprint("Kettle ", n), Version: sale.Version})
		})
		won, lost := edits[0], edits[1]
		if lost.Succeeded() {
			won, lost = lost, won
		}
		lost.Refused(t, shop.Conflict)
		s.Admin.With(shop.Header("If-Match", etag)).EditSale(sale.ID, shop.SaleFields{Title: "Stale"}).Refused(t, shop.Conflict)
		shop.Equal(t, "the title", s.Admin.Sale(sale.ID).OK(t).Title, won.OK(t).Title)

		s.Admin.With(shop.Header("If-Match", won.Header.Get("ETag"))).EditSale(sale.ID, shop.SaleFields{Title: "Fresh"}).OK(t)
	})
}
