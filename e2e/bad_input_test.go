package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/e2e/shop"
)

func TestBadEntryIsRefusedAndChangesNothing(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.Limit(2))
		shopper := s.NewShopper()
		code := shopper.Code(sale).OK(t).Code
		withQuantity := func(quantity string) string { return fmt.Sprintf(`{"code":%q,"quantity":%s}`, code, quantity) }

		for _, c := range []struct {
			name, route, body string
			want              shop.Code
		}{
			{"no body", "code", ``, shop.InvalidRequest},
			{"no price", "code", `{}`, shop.InvalidRequest},
			{"price as a number", "code", `{"price":9.90}`, shop.InvalidRequest},
			{"price in words", "code", `{"price":"cheap"}`, shop.InvalidRequest},
			{"another price", "code", `{"price":"0.01"}`, shop.PriceChanged},
			{"cut-off JSON", "entry", `{"code":`, shop.InvalidRequest},
			{"a list", "entry", `[]`, shop.InvalidRequest},
			{"made-up code", "entry", `{"code":"let-me-in"}`, shop.BadCode},
			{"no units", "entry", withQuantity("0"), shop.InvalidRequest},
			{"negative units", "entry", withQuantity("-1"), shop.InvalidRequest},
			{"half a unit", "entry", withQuantity("1.5"), shop.InvalidRequest},
			{"units above the limit", "entry", withQuantity("3"), shop.InvalidRequest},
			{"units that wrap to one", "entry", withQuantity("4294967297"), shop.InvalidRequest},
			{"huge body", "entry", `{"code":"` + strings.Repeat("x", 200<<10) + `"}`, shop.TooLarge},
		} {
			t.Run(c.name, func(t *testing.T) {
				shopper.Do(http.MethodPost, "/v1/sales/"+sale.ID+"/"+c.route, []byte(c.body)).Refused(t, c.want)
			})
		}
		for _, wait := range []string{"soon", "-1"} {
			shopper.Do(http.MethodGet, "/v1/sales/"+sale.ID+"/entry?wait="+wait, nil).Refused(t, shop.InvalidRequest)
		}

		shop.Equal(t, "the entry", shopper.Entry(sale).OK(t).State, shop.None)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 10})
	})
}

func TestDraftAndUnknownSalesAreNotFound(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		draft := s.Admin.CreateSale(shop.NewSale()).OK(t)
		s.OpenSale(t) // the gateways have now heard of later changes than the draft
		unknown := draft
		unknown.ID = "no-such-sale"

		for _, sale := range []shop.Sale{draft, unknown} {
			shopper := s.NewShopper()
			shopper.Sale(sale.ID).Refused(t, shop.NotFound)
			shopper.Code(sale).Refused(t, shop.NotFound)
			shopper.Enter(sale, "code").Refused(t, shop.NotFound)
			shopper.Entry(sale).Refused(t, shop.NotFound)
		}
		s.Admin.Publish(unknown.ID).Refused(t, shop.NotFound)
		s.Admin.Ledger(unknown.ID).Refused(t, shop.NotFound)
	})
}

func TestOnlyATrueLoginGetsIn(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		signed := func(method jwt.SigningMethod, key any) string {
			token, err := jwt.NewWithClaims(method, jwt.MapClaims{"sub": "a", "exp": time.Now().Add(time.Hour).Unix()}).SignedString(key)
			if err != nil {
				t.Fatal(err)
			}
			return token
		}
		for name, token := range map[string]string{
			"not a token":       "hello",
			"another secret":    signed(jwt.SigningMethodHS256, []byte(strings.Repeat("k", 32))),
			"no signature":      signed(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
			"no expiry":         s.Token("a", jwt.MapClaims{"exp": nil}),
			"no subject":        s.Token("", nil),
			"over-long subject": s.Token(strings.Repeat("a", 129), nil),
		} {
			t.Run(name, func(t *testing.T) { s.Visitor().With(shop.Bearer(token)).Code(sale).Refused(t, shop.Unauthenticated) })
		}
		s.Visitor().Code(sale).Refused(t, shop.Unauthenticated)
		s.Shopper(strings.Repeat("a", 128)).Win(t, sale)

		s.Admin.With(shop.Header("Authorization", "")).Sales(nil).Refused(t, shop.Unauthenticated)
		s.Admin.With(shop.Bearer(s.Token("a", nil))).End(sale.ID).Refused(t, shop.Unauthenticated)
		shop.Equal(t, "the state", s.Admin.Sale(sale.ID).OK(t).State, shop.SaleOpen)
	})
}

func TestBadSaleIsRefusedAndNotStored(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sku := shop.NewSale().SKU
		for name, mistake := range map[string]shop.SaleOption{
			"no title":             func(f *shop.SaleFields) { f.Title = "" },
			"no start":             func(f *shop.SaleFields) { f.StartsAt = time.Time{} },
			"end before start":     shop.EndsIn(-time.Hour),
			"free":                 shop.Price("0.00"),
			"a fraction of a cent": shop.Price("9.999"),
			"negative stock":       shop.Stock(-1),
			"negative limit":       shop.Limit(-1),
		} {
			t.Run(name, func(t *testing.T) {
				s.Admin.CreateSale(shop.NewSale(shop.SKU(sku), mistake)).Refused(t, shop.InvalidRequest)
			})
		}
		for _, sale := range shop.All(t, s.Admin.Sales, nil) {
			if sale.SKU == sku {
				t.Errorf("a refused sale was stored: %+v", sale)
			}
		}
	})
}

func TestBadPagingIsRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		for _, query := range []shop.Query{{"limit": "1001"}, {"limit": "-1"}, {"limit": "all"}, {"cursor": "?!"}} {
			s.Visitor().Sales(query).Refused(t, shop.InvalidRequest)
			s.NewShopper().Orders(query).Refused(t, shop.InvalidRequest)
			s.Admin.Sales(query).Refused(t, shop.InvalidRequest)
			s.Admin.Orders(query).Refused(t, shop.InvalidRequest)
		}
	})
}
