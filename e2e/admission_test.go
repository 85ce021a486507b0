package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/e2e/shop"
)

func TestCodeIsGoodOnlyForItsShopperAndSale(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, other := s.OpenSale(t), s.OpenSale(t)
		owner := s.NewShopper()
		code := owner.Code(sale).OK(t).Code

		s.NewShopper().Enter(sale, code).Refused(t, shop.BadCode)
		owner.Enter(other, code).Refused(t, shop.BadCode)
		owner.Enter(sale, code[:len(code)/2]).Refused(t, shop.BadCode)

		shop.Equal(t, "the answer to its right use", owner.Settle(sale, owner.With(shop.Via(1)).Enter(sale, code)).State, shop.Held)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 9, Held: 1})
		s.AwaitLedger(t, other, shop.Ledger{Stock: 10, Available: 10})
	})
}

func TestExpiredCodeIsRefused(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		shopper := s.NewShopper()
		code := shopper.Code(sale).OK(t)

		s.WaitUntil(t, code.ExpiresAt)

		shopper.Enter(sale, code.Code).Refused(t, shop.BadCode)
		shop.Equal(t, "the entry", shopper.Entry(sale).OK(t).State, shop.None)
	}, shop.Set("FLASHSALE_CODE_TTL", "2s"))
}

// closingWindow leaves a slow machine the time to enter a sale that is about to end.
const closingWindow = 10 * time.Second

func TestEntryAdmittedBeforeTheEndCountsAfterIt(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	s.NewShopper().Win(t, s.OpenSale(t)) // every connection is now open
	sale := s.OpenSale(t, shop.EndsIn(closingWindow))
	s.NewShopper().Win(t, sale) // the sale is now loaded
	shopper := s.NewShopper()

	s.Node(shop.Worker).Freeze()
	shop.Equal(t, "the entry", shopper.Enter(sale, shopper.Code(sale).OK(t).Code).OK(t).State, shop.Queued)
	s.WaitUntil(t, sale.EndsAt)
	shop.Equal(t, "the entry at the end", shopper.Entry(sale).OK(t).State, shop.Queued)
	s.Node(shop.Worker).Thaw()

	answer := shopper.Settle(sale, shopper.Entry(sale))
	shop.Equal(t, "the answer", answer.State, shop.Held)
	s.Audit(t, sale, shop.Answers{answer})
}

func TestEntryAfterTheEndIsRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.EndsIn(closingWindow))
		shopper := s.NewShopper()
		code := shopper.Code(sale).OK(t).Code

		s.WaitUntil(t, sale.EndsAt)

		shopper.Enter(sale, code).Refused(t, shop.Ended)
		shopper.Code(sale).Refused(t, shop.Ended)
		shop.Equal(t, "the number of orders", len(shopper.Orders(nil).OK(t).Items), 0)
	})
}

func TestSaleOpensByTheShopsClockWithNoLeeway(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t, shop.StartsIn(5*time.Second))
		fastClock := shop.Header("Date", time.Now().Add(20*time.Minute).UTC().Format(http.TimeFormat))

		// Each request lies between two readings of the clock, so a slow machine cannot fail this.
		shop.Eventually(t, func() error {
			phone := s.NewShopper().With(fastClock)
			before := phone.Time().OK(t).Now
			reply := phone.Code(sale)
			after := phone.Time().OK(t).Now
			if reply.Succeeded() && after.Before(sale.StartsAt) {
				t.Errorf("a code was issued by %v, before the start at %v", after, sale.StartsAt)
			}
			if !reply.Succeeded() && !before.Before(sale.StartsAt) {
				t.Errorf("%v after %v, with the start at %v", reply, before, sale.StartsAt)
			}
			if !reply.Succeeded() {
				reply.Refused(t, shop.NotStarted)
			}
			_, err := reply.Result()
			return err
		})
		s.NewShopper().Win(t, sale)
	})
}

func TestTokensGetOnlyASmallLeeway(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		ordersWith := func(claims jwt.MapClaims) shop.Reply[shop.Page[shop.Order]] {
			shopper := s.NewShopper()
			return shopper.With(shop.Bearer(s.Token(shopper.ID, claims))).Orders(nil)
		}
		in := func(d time.Duration) int64 { return time.Now().Add(d).Unix() }

		ordersWith(jwt.MapClaims{"iat": in(3 * time.Second), "nbf": in(3 * time.Second)}).OK(t)
		ordersWith(jwt.MapClaims{"nbf": in(20 * time.Minute)}).Refused(t, shop.Unauthenticated)
		ordersWith(jwt.MapClaims{"exp": in(-20 * time.Minute)}).Refused(t, shop.Unauthenticated)
	})
}

func TestShoppersBehindOneAddressAllGetTheirTry(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		const offices, desks = 20, 25
		sale := s.OpenSale(t, shop.Stock(1+offices*desks))
		s.NewShopper().Win(t, sale) // the sale is now loaded

		shop.Together(offices, func(int) {
			for range desks {
				if answer := s.NewShopper().With(shop.NoRetry()).Buy(sale); answer.State != shop.Held {
					t.Errorf("a shopper was told %v, want held", answer)
					return
				}
			}
		})
		s.Audit(t, sale)
	})
}

// addressLimit is so low that the slowest machine exceeds it.
func addressLimit() shop.Option { return shop.Set("FLASHSALE_ADDRESS_RATE_LIMIT", "1") }

// countLimited sends 100 new shoppers with an X-Forwarded-For each, and counts the rate_limited.
func countLimited(t *testing.T, s *shop.Shop, sale shop.Sale, forwardedFor func(n int) string) (limited int) {
	t.Helper()
	for n := range 100 {
		reply := s.NewShopper().With(shop.NoRetry(), shop.Header("X-Forwarded-For", forwardedFor(n))).Code(sale)
		if reply.Succeeded() {
			continue
		}
		limited++
		if reply.Refused(t, shop.RateLimited); reply.Header.Get("Retry-After") == "" {
			t.Fatalf("%v without Retry-After", reply)
		}
	}
	return limited
}

func variedAddress(n int) string { return fmt.Sprintf("198.51.100.%d", n) }

func TestForwardedForIsIgnoredFromAnyoneButAProxy(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		if countLimited(t, s, s.OpenSale(t), variedAddress) == 0 {
			t.Error("a client escaped the address limit by varying X-Forwarded-For")
		}
	}, addressLimit())
}

func TestForwardedForCountsFromAConfiguredProxy(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		shop.Equal(t, "the number limited among different clients", countLimited(t, s, sale, variedAddress), 0)

		// The proxy appends the address that it saw to whatever the client sent.
		if countLimited(t, s, sale, func(n int) string { return variedAddress(n) + ", 203.0.113.7" }) == 0 {
			t.Error("a client behind the proxy escaped the address limit by varying X-Forwarded-For")
		}
	}, addressLimit(), shop.Set("FLASHSALE_TRUSTED_PROXIES", "127.0.0.0/8"))
}
