package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/api"
)

func TestStorefrontTakesALoserThroughTheWaitlistToAWin(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(1))
	winner, ahead := s.NewShopper(), s.NewShopper()
	network := newFlakyNetwork(t, s)
	entering := network.hold("POST", "/entry")
	page := atSale(t, network.URL, s.Token(s.NewShopper().ID, nil), sale)

	pressBuy(page, "Buy now")
	page.AwaitVisible("#queue")
	order := winner.Win(t, sale)
	close(entering)
	page.AwaitText("#standing", "they’ve all been taken")
	page.AwaitText(".stamp", "Sold out")

	ahead.Settle(sale, ahead.JoinWaitlist(sale, 1))
	pressBuy(page, "Join the waitlist")
	page.AwaitText("#standing", "number 2 on the waitlist")
	page.Click("#leave")
	pressBuy(page, "Join the waitlist")
	page.AwaitText("#standing", "number 2 on the waitlist")

	page.Reload()
	ahead.LeaveWaitlist(sale).OK(t)
	page.AwaitText("#standing", "number 1 on the waitlist")
	winner.Cancel(order.ID).OK(t)
	awaitOrderPage(page, shop.Held)
}

func TestStorefrontShowsWhatIsNeededToCheckADraw(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(1), shop.DrawIn(time.Hour))
	page, _ := visitSale(t, s, sale)
	commitment := page.Text("#commitment")
	shop.Equal(t, "seeds shown before the draw", page.Count("#seed"), 0)

	// A draw cannot move once it has entries, so it is brought close only when the page is ready.
	page.AwaitText("#buy:not([aria-disabled])", "Enter the draw")
	s.Admin.EditSale(sale.ID, shop.SaleFields{DrawAt: time.Now().Add(20 * time.Second)}).OK(t)
	page.Click("#buy")
	page.AwaitText("#standing", "Your entry is in")
	ticket := page.Text("#ticket")

	awaitOrderPage(page, shop.Held)
	page.Click(".goods")
	public := s.Visitor().Client
	draw := shop.Call[api.Draw](public, http.MethodGet, "/v1/sales/"+sale.ID+"/draw", nil).OK(t)
	drawn := shop.List[api.Ticket](public, "/v1/sales/"+sale.ID+"/draw/tickets", nil).OK(t)
	shop.Equal(t, "the commitment", commitment, draw.Commitment)
	shop.Equal(t, "the seed", page.Text("#seed"), draw.Seed)
	shop.Equal(t, "the ticket before the draw", ticket, drawn.Items[0].Ticket)
	shop.Equal(t, "the ticket after the draw", page.Text("#ticket"), ticket)
}

func TestStorefrontAdmitsOnlyMembersToTheirSale(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, func(f *shop.SaleFields) { f.Eligibility = shop.Eligibility{Claim: "tier", Values: []string{"gold"}} })
	page, shopper := visitSale(t, s, sale)

	page.AwaitText(".badges", "Members only")
	pressBuy(page, "Buy now")
	page.AwaitText("#problem", "for members only")

	page.Go(s.URL() + "/sales/" + sale.ID + "?again#token=" + s.Token(shopper.ID, jwt.MapClaims{"tier": "gold"}))
	pressBuy(page, "Buy now")
	awaitOrderPage(page, shop.Held)
}

// The widget is a stand-in whose first answer is wrong.
func TestStorefrontSendsTheChallengeWidgetsAnswer(t *testing.T) {
	t.Parallel()
	for widget, provider := range map[string]struct{ script, global string }{
		"turnstile": {"https://challenges.cloudflare.com/*", "turnstile"},
		"hcaptcha":  {"https://js.hcaptcha.com/*", "hcaptcha"},
		"recaptcha": {"https://www.recaptcha.net/*", "grecaptcha"},
	} {
		t.Run(widget, func(t *testing.T) {
			t.Parallel()
			siteverify := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(w, `{"success": %t}`, r.FormValue("response") == "site-key-2")
			}))
			t.Cleanup(siteverify.Close)
			s := shop.Start(t, shop.Embedded,
				shop.Set("FLASHSALE_CHALLENGE_URL", siteverify.URL), shop.Set("FLASHSALE_CHALLENGE_SECRET", "secret-key"),
				shop.Set("FLASHSALE_CHALLENGE_WIDGET", widget), shop.Set("FLASHSALE_CHALLENGE_SITE_KEY", "site-key"))
			page, _ := visitSale(t, s, s.OpenSale(t, func(f *shop.SaleFields) { f.Challenge = true }))
			page.StandIn(provider.script, `let answers = 0;
				window.`+provider.global+` = {render(box, {sitekey, callback}) {
					box.innerHTML = '<button id="human">I am human</button>';
					box.firstChild.onclick = () => callback(sitekey + '-' + ++answers);
				}};
				window[new URL(document.currentScript.src).searchParams.get('onload')]();`)

			pressBuy(page, "Buy now")
			page.AwaitVisible("#human")
			page.Click("#give-up")
			page.AwaitGone("#queue")

			pressBuy(page, "Buy now")
			page.Click("#human")
			page.AwaitText("#problem", "the check may have failed")

			pressBuy(page, "Buy now")
			page.Click("#human")
			awaitOrderPage(page, shop.Held)
		})
	}
}
