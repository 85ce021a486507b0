package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

func TestBadAdminRequestIsExplainedAndChangesNothing(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		order := s.NewShopper().Win(t, sale)
		paths := strings.NewReplacer("SALE", "sales/"+sale.ID, "ORDER", "orders/"+order.ID)

		for _, c := range []struct {
			request, body string
			want          shop.Code
			mention       string
		}{
			{"POST sales", `{"sku":"a"}`, shop.InvalidRequest, "title, price, stock, starts_at, ends_at"},
			{"PATCH SALE", `{"titel":"x"}`, shop.InvalidRequest, "titel"},
			{"PATCH SALE", `{"attributes":[{"name":"a","valeu":"b"}]}`, shop.InvalidRequest, "valeu"},
			{"PATCH SALE", `{"price":9.9}`, shop.InvalidRequest, "price must be a string"},
			{"PATCH SALE", `{"price":"9.999"}`, shop.InvalidRequest, "decimals"},
			{"PATCH SALE", `{"price":null}`, shop.InvalidRequest, "price"},
			{"PATCH SALE", `{"title":null}`, shop.InvalidRequest, "title"},
			{"PATCH SALE", `{"limit":0}`, shop.InvalidRequest, "limit"},
			{"PATCH SALE", `{"limit":4294967297}`, shop.InvalidRequest, "limit"},
			{"PATCH SALE", `{"checkout":"later"}`, shop.InvalidRequest, "confirm or auto"},
			{"PATCH SALE", `{"ends_at":"2031-03-14"}`, shop.InvalidRequest, "no time"},
			{"PATCH SALE", `{"state":"paused"}`, shop.InvalidRequest, "read-only"},
			{"PATCH SALE", `{"available":500}`, shop.InvalidRequest, "read-only"},
			{"PATCH SALE", `{"timezone":"Asia/Tokyo"}`, shop.InvalidRequest, "offset"},
			{"PATCH SALE", `{"stock":500}`, shop.Conflict, "stock"},
			{"PATCH SALE", `{"title":"x"} {}`, shop.InvalidRequest, "not JSON"},
			{"PATCH SALE", `{"title":"` + strings.Repeat("x", 1<<20) + `"}`, shop.TooLarge, "limit"},
			{"DELETE SALE", ``, shop.Conflict, "draft"},
			{"POST SALE/stock", `{"delta":5}`, shop.InvalidRequest, "Idempotency-Key"},
			{"POST SALE/copy", `{}`, shop.InvalidRequest, "starts_at is required"},
			{"POST SALE/extend", `{"until":"2001-01-01T00:00"}`, shop.InvalidRequest, "until"},
			{"POST sales/unknown/extend", `{"until":"2031-01-01T00:00"}`, shop.NotFound, "sale"},
			{"GET sales/%ff", ``, shop.InvalidRequest, "UTF-8"},
			{"GET orders?state=queued", ``, shop.InvalidRequest, "held, unpaid"},
			{"GET orders?user_id=%ff", ``, shop.InvalidRequest, "UTF-8"},
			{"GET orders.csv?from=yesterday", ``, shop.InvalidRequest, "from"},
			{"GET orders/unknown", ``, shop.NotFound, "order"},
			{"GET orders/unknown/history", ``, shop.NotFound, "order"},
			{"POST ORDER/refund", `{}`, shop.InvalidRequest, "restock"},
			{"POST ORDER/refund", `{"restock":true}`, shop.Conflict, "held"},
			{"POST ORDER/cancel", `{"restok":false}`, shop.InvalidRequest, "restok"},
			{"GET payments?state=lost", ``, shop.InvalidRequest, "refund_due"},
			{"POST payments/unknown/refunded", ``, shop.NotFound, "payment"},
			{"PUT blocks/" + strings.Repeat("a", 129), ``, shop.InvalidRequest, "128"},
			{"POST audit", `{"sale_id":"unknown"}`, shop.NotFound, "sale"},
			{"POST imports?dryrun=true", `sku`, shop.InvalidRequest, "dry_run"},
			{"POST imports?dry_run=perhaps", `sku`, shop.InvalidRequest, "true or false"},
			{"POST imports?date_order=ymd", `sku`, shop.InvalidRequest, "dmy or mdy"},
			{"GET imports/template?format=pdf", ``, shop.InvalidRequest, "xlsx"},
			{"GET nothing", ``, shop.NotFound, "route"},
		} {
			method, path, _ := strings.Cut(c.request, " ")
			refusal := s.Admin.Do(method, "/admin/v1/"+paths.Replace(path), []byte(c.body)).Refused(t, c.want)
			wantMention(t, fmt.Sprintf("the refusal of %.40s %.40s", c.request, c.body), refusal.Detail, c.mention)
		}

		shop.Equal(t, "the sale's version", s.Admin.Sale(sale.ID).OK(t).Version, sale.Version)
		shop.Equal(t, "the order's version", s.Admin.Order(order.ID).OK(t).Version, order.Version)
	})
}

func TestSaleCanBeSentBackAsItWasRead(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Stock(1))
		read := s.Admin.Sale(sale.ID).Body
		s.NewShopper().Win(t, sale) // available and state move on

		edited := bytes.Replace(read, []byte(sale.Title), []byte("Teapot"), 1)
		saved := shop.Call[shop.Sale](s.Admin.Client, http.MethodPatch, "/admin/v1/sales/"+sale.ID, edited).OK(t)
		shop.Equal(t, "the title", saved.Title, "Teapot")
		shop.Equal(t, "the state", saved.State, shop.SoldOut)
		s.Admin.Do(http.MethodPatch, "/admin/v1/sales/"+sale.ID, read).Refused(t, shop.Conflict)
	})
}

func TestEditsWithoutAVersionKeepEachOthersChanges(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		edits := []shop.SaleFields{{Title: "Teapot"}, {Price: "5.00"}, {Limit: 3}, {Description: "Blue"}}
		shop.Together(len(edits), func(n int) {
			if _, err := s.Admin.With(shop.Via(n)).EditSale(sale.ID, edits[n]).Result(); err != nil {
				t.Error(err)
			}
		})
		got := s.Admin.Sale(sale.ID).OK(t)
		shop.Equal(t, "the sale", fmt.Sprint(got.Title, " ", got.Price, " ", got.Limit, " ", got.Description), "Teapot 5.00 3 Blue")
	})
}

func TestAnotherCurrencyKeepsThePricesNumber(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		whole, withCents := s.Admin.CreateSale(shop.NewSale(shop.Price("20.00"))).OK(t), s.Admin.CreateSale(shop.NewSale()).OK(t)
		shop.Equal(t, "the price in yen", s.Admin.EditSale(whole.ID, shop.SaleFields{Currency: "jpy"}).OK(t).Price, "20")
		s.Admin.EditSale(withCents.ID, shop.SaleFields{Currency: "JPY"}).Refused(t, shop.InvalidRequest)
	})
}

func TestImportOfManyRowsAnswersWithEachInOrder(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		// Enough for several chunks on the way in, and several messages on the way out.
		rows := make([]shop.SaleFields, 3000)
		for i := range rows {
			rows[i] = shop.NewSale()
		}
		preview := s.Admin.Import(goodsFile(rows...), url.Values{"dry_run": {"true"}}).OK(t)
		if len(preview.Items) != len(rows) || preview.Created != len(rows) {
			t.Fatalf("the preview has %d items and would create %d, want %d", len(preview.Items), preview.Created, len(rows))
		}
		for i, item := range preview.Items {
			shop.Equal(t, "the SKU", item.SKU, rows[i].SKU)
		}
		shop.Equal(t, "the sales stored", len(s.Admin.Sales(shop.Query{"sku": rows[0].SKU}).OK(t).Items), 0)
	})
}

func TestLogNamesWhoChangedWhat(t *testing.T) {
	t.Parallel()
	mei, omar := strings.Repeat("m", 32), strings.Repeat("o", 32)
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_ADMIN_TOKENS", "mei="+mei+",omar="+omar))
	sale := s.OpenSale(t)
	order := s.NewShopper().Win(t, sale)
	s.Admin.With(shop.Bearer(mei)).EditSale(sale.ID, shop.SaleFields{Price: "8.00"}).OK(t)
	s.Admin.With(shop.Bearer(omar)).RefundOrder(order.ID, true).Refused(t, shop.Conflict)
	s.Admin.With(shop.Bearer(omar)).CancelOrder(order.ID, false).OK(t)
	s.Admin.With(shop.Bearer("mei")).End(sale.ID).Refused(t, shop.Unauthenticated)

	log := func(query shop.Query) string {
		return strings.Join(api.Map(shop.List[api.Action](s.Admin.Client, "/admin/v1/actions", query).OK(t).Items,
			func(action api.Action) string { return action.Actor + " " + action.Kind }), ", ")
	}
	shop.Equal(t, "the log", log(nil), "omar order.cancel, mei sale.update, admin sale.publish, admin sale.create")
	shop.Equal(t, "the order's log", log(shop.Query{"subject": order.ID}), "omar order.cancel")
	shop.Equal(t, "mei's log", log(shop.Query{"actor": "mei"}), "mei sale.update")
	shop.Equal(t, "whether a token is in the processes' logs", strings.Contains(s.Logs(), mei), false)
}

func TestErasureRemovesEveryCopyOfAnAddress(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		shopper, other := s.Shopper("erased/"+sale.ID), s.NewShopper()
		order, kept := shopper.Checkout(t, shopper.Win(t, sale)), other.Checkout(t, other.Win(t, sale))
		erase := func() shop.Reply[api.Erasure] {
			return shop.Call[api.Erasure](s.Admin.Client, http.MethodPost, "/admin/v1/shoppers/"+url.PathEscape(shopper.ID)+"/erase", nil)
		}
		erase().Refused(t, shop.Conflict)
		s.Pay(order).OK(t)
		// eventsOf gives the order as each of its events shows it.
		eventsOf := func() (shown []shop.Order) {
			for _, event := range shop.All(t, s.Admin.Events, nil) {
				if event.Data.ID == order.ID {
					shown = append(shown, event.Data)
				}
			}
			return shown
		}
		shop.Eventually(t, func() error { return shop.Want("the order's events", len(eventsOf()) >= 2, true) })

		shop.Equal(t, "the erasure", erase().OK(t), api.Erasure{Addresses: 1, Orders: 1})
		shop.Equal(t, "a second erasure", erase().OK(t), api.Erasure{})

		shop.Equal(t, "the addresses", len(shopper.Addresses().OK(t).Items), 0)
		for _, shown := range append(eventsOf(), s.Admin.Order(order.ID).OK(t)) {
			shop.Equal(t, "the address on the order", shown.Address, shop.Address{})
		}
		shop.Equal(t, "the order", s.Admin.Order(order.ID).OK(t).State, shop.Paid)
		shop.Equal(t, "another shopper's address", s.Admin.Order(kept.ID).OK(t).Address, kept.Address)
	})
}
