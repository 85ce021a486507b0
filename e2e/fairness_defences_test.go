package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

// defendedSale opens a sale of one unit that has the fields in a JSON object as well.
func defendedSale(t *testing.T, s *shop.Shop, fields string) shop.Sale {
	t.Helper()
	draft := s.Admin.CreateSale(shop.NewSale(shop.Stock(1))).OK(t)
	s.Admin.Do(http.MethodPatch, "/admin/v1/sales/"+draft.ID, []byte(fields)).OK(t)
	sale := s.Admin.Publish(draft.ID).OK(t)
	s.AwaitAvailable(t, sale, 1)
	return sale
}

func TestOnlyEligibleShoppersGetACodeOrAPlace(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := defendedSale(t, s, `{"eligibility": {"claim": "tier", "values": ["gold", "platinum"]}}`)
		with := func(claims jwt.MapClaims) shop.Shopper {
			shopper := s.NewShopper()
			return shopper.With(shop.Bearer(s.Token(shopper.ID, claims)))
		}
		outsiders := []jwt.MapClaims{nil, {"tier": "silver"}, {"tier": "GOLD"}, {"tier": []string{"silver"}}, {"rank": "gold"}}

		for _, claims := range outsiders {
			with(claims).Code(sale).Refused(t, shop.NotEligible)
		}
		with(jwt.MapClaims{"tier": "gold"}).Win(t, sale)

		for _, claims := range outsiders {
			with(claims).JoinWaitlist(sale, 1).Refused(t, shop.NotEligible)
		}
		member := with(jwt.MapClaims{"tier": []string{"staff", "platinum"}})
		member.Settle(sale, member.JoinWaitlist(sale, 1))
		wantLine(t, sale, member)
	})
}

func TestBlockedShopperGetsNoCodeAndNoPlaceUntilUnblocked(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		onSale := s.OpenSale(t)
		soldOut, _ := soldOutSale(t, s)
		script := s.NewShopper()
		onEveryGateway := func(want shop.Code) {
			for n := range s.Nodes(shop.Gateway) {
				shop.Eventually(t, func() error {
					return shop.Want("the refusal", script.With(shop.Via(n)).Code(onSale).Problem.Code, want)
				})
			}
		}

		s.Admin.Do(http.MethodPut, "/admin/v1/blocks/"+script.ID, api.BlockRequest{Reason: "a script"}).OK(t)
		onEveryGateway(shop.NotEligible)
		script.JoinWaitlist(soldOut, 1).Refused(t, shop.NotEligible)
		s.NewShopper().Win(t, onSale)

		s.Admin.Do(http.MethodDelete, "/admin/v1/blocks/"+script.ID, nil).OK(t)
		onEveryGateway("")
		script.Win(t, onSale)
	})
}

func TestBlockTakesAShopperOutOfEveryLine(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		first, _ := soldOutSale(t, s)
		second, _ := soldOutSale(t, s)
		script, honest := s.NewShopper(), s.NewShopper()
		for _, sale := range []shop.Sale{first, second} {
			script.Settle(sale, script.JoinWaitlist(sale, 1))
			honest.Settle(sale, honest.JoinWaitlist(sale, 1))
		}

		s.Admin.Do(http.MethodPut, "/admin/v1/blocks/"+script.ID, api.BlockRequest{}).OK(t)

		wantLine(t, first, honest)
		wantLine(t, second, honest)
	})
}

const siteSecret = "the secret key of this site"

// siteverify stands in for a challenge service. It passes each token that starts with "solved" once.
func siteverify() http.HandlerFunc {
	var spent sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		switch token := r.PostFormValue("response"); token {
		case "service fails":
			http.Error(w, `{"success": true}`, http.StatusInternalServerError)
		case "service babbles":
			fmt.Fprint(w, "<html>success</html>")
		case "service hangs":
			<-r.Context().Done()
		default:
			_, again := spent.LoadOrStore(token, true)
			fmt.Fprintf(w, `{"success": %t}`, r.PostFormValue("secret") == siteSecret && strings.HasPrefix(token, "solved") && !again)
		}
	}
}

func TestChallengeMustBePassedAndItsOutageIsNoFreePass(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(siteverify())
	defer service.Close()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_CHALLENGE_URL", service.URL), shop.Set("FLASHSALE_CHALLENGE_SECRET", siteSecret))
	sale, spare := defendedSale(t, s, `{"challenge": true}`), defendedSale(t, s, `{"challenge": true}`)
	code := func(shopper shop.Shopper, sale shop.Sale, token string) shop.Reply[shop.OrderCode] {
		body := api.CodeRequest{Price: sale.Price, Challenge: token}
		return shop.Call[shop.OrderCode](shopper.With(shop.NoRetry()).Client, http.MethodPost, "/v1/sales/"+sale.ID+"/code", body)
	}
	join := func(shopper shop.Shopper, token string) shop.Reply[shop.Entry] {
		body := api.WaitlistRequest{Challenge: token}
		return shop.Call[shop.Entry](shopper.With(shop.NoRetry()).Client, http.MethodPost, "/v1/sales/"+sale.ID+"/waitlist", body)
	}

	winner, waiter := s.NewShopper(), s.NewShopper()
	shop.Equal(t, "the answer", winner.Settle(sale, winner.Enter(sale, code(winner, sale, "solved 1").OK(t).Code)).State, shop.Held)
	for token, want := range map[string]shop.Code{
		"": shop.NotEligible, "guessed": shop.NotEligible, "solved 1": shop.NotEligible,
		"service fails": shop.Busy, "service babbles": shop.Busy,
	} {
		code(s.NewShopper(), spare, token).Refused(t, want)
		join(s.NewShopper(), token).Refused(t, want)
	}
	code(s.NewShopper(), spare, "service hangs").Refused(t, shop.Busy)
	waiter.Settle(sale, join(waiter, "solved 2"))
	wantLine(t, sale, waiter)

	service.Close()
	code(s.NewShopper(), spare, "solved 3").Refused(t, shop.Busy)
	join(s.NewShopper(), "solved 4").Refused(t, shop.Busy)
	code(winner, sale, "").OK(t) // a holder who lost a reply
	s.NewShopper().Win(t, s.OpenSale(t))
	if strings.Contains(s.Logs(), siteSecret) {
		t.Error("the challenge's secret is in the log")
	}
}

func TestChallengeWithNoServiceConfiguredGivesNoCode(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := defendedSale(t, s, `{"challenge": true}`)

		s.NewShopper().With(shop.NoRetry()).Code(sale).Refused(t, shop.Busy)
	})
}
