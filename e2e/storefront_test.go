package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/e2e/browser"
	"example.com/flashsale/e2e/shop"
)

// atSale opens a sale's page on a phone, signed in by a link, as in a shop that has no login page.
func atSale(t *testing.T, base, token string, sale shop.Sale) *browser.Page {
	t.Helper()
	page := browser.Open(t, browser.Phone())
	page.Go(base + "/sales/" + sale.ID + "#token=" + token)
	return page
}

// visitSale is atSale for a new shopper.
func visitSale(t *testing.T, s *shop.Shop, sale shop.Sale) (*browser.Page, shop.Shopper) {
	t.Helper()
	shopper := s.NewShopper()
	return atSale(t, s.URL(), s.Token(shopper.ID, nil), sale), shopper
}

// pressBuy presses the sale's one button once it has that label.
func pressBuy(page *browser.Page, label string) {
	page.AwaitText("#buy", label)
	page.Click("#buy")
}

// awaitOrderPage waits for the page of an order in that state, and returns the order's id.
func awaitOrderPage(page *browser.Page, state shop.State) string {
	page.AwaitVisible(fmt.Sprintf("#order[data-state=%s]", state))
	return path.Base(page.URL())
}

func typeAddress(page *browser.Page, address shop.Address) {
	page.Type("#recipient", address.Recipient)
	page.Type("#phone", address.Phone)
	page.Type("#street", address.Address)
}

func TestStorefrontTakesAShopperFromTheLoginToAPaidOrder(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Demo)
	sale := s.OpenSale(t, shop.Limit(3), shop.Price("19.90"))
	page := browser.Open(t, browser.Phone())

	page.Go(s.URL())
	page.Click("#sale-" + sale.ID)
	pressBuy(page, "Sign in to buy")
	page.Type("#user", "ada"+browser.Enter)
	page.Type("#quantity", "3")
	shop.Equal(t, "the address after the login", page.URL(), s.URL()+"/sales/"+sale.ID)
	pressBuy(page, "Buy now")
	id := awaitOrderPage(page, shop.Held)

	page.Reload()
	page.AwaitText("#total", "59.70")
	typeAddress(page, shop.SomeAddress())
	page.Click("#proceed")
	awaitOrderPage(page, shop.Unpaid)
	page.Click("#proceed")
	page.AwaitText("#amount", "59.70")
	page.Click("#submit")
	shop.Equal(t, "the paid order", awaitOrderPage(page, shop.Paid), id)

	page.Click(`nav a[href="/orders"]`)
	page.AwaitText("#order-"+id, "Paid")
	order := s.Shopper("ada").Order(id).OK(t)
	shop.Equal(t, "the stored state", order.State, shop.Paid)
	shop.Equal(t, "the stored address", order.Address.Address, shop.SomeAddress().Address)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 7, Paid: 3})
}

func TestStorefrontCountsDownOnTheServersClock(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	page := browser.Open(t, browser.Phone())
	page.BeforeEachLoad(`Date = class extends Date {
		constructor(...time) { time.length ? super(...time) : super(Date.now()); }
		static now() { return super.now() + 20 * 60_000; }
	};`)
	sale := s.OpenSale(t, shop.StartsIn(10*time.Minute))
	page.Go(s.URL() + "/sales/" + sale.ID + "#token=" + s.Token(s.NewShopper().ID, nil))

	page.AwaitText(".band", "Starts in")
	page.AwaitText("#buy[aria-disabled=true]", "Not started yet")
	if left := page.Text(".band time"); left < "07:00" || left > "10:00" {
		t.Errorf("a phone that is 20 minutes fast shows %s left, want just under 10:00", left)
	}

	s.Admin.EditSale(sale.ID, shop.SaleFields{StartsAt: time.Now().Add(5 * time.Second)}).OK(t)
	pressBuy(page, "Buy now")
	awaitOrderPage(page, shop.Held)
}

func TestStorefrontCanBeUsedByKeyboardAlone(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Demo)
	sale := s.OpenSale(t)
	page := browser.Open(t)
	use := func(selector string) {
		page.TabTo(selector + ":not([aria-disabled])")
		page.Press(browser.Enter)
	}

	page.Go(s.URL())
	use("#sign-in")
	page.TabTo("#user")
	page.Press("grace" + browser.Enter)
	use("#sale-" + sale.ID)
	use("#buy")
	page.TabTo("#recipient")
	page.Press("Gra")
	// The countdown redraws the page, which must not cost the focus or the text.
	page.Await(fmt.Sprintf("document.querySelector('.countdown time').innerText !== %q", page.Text(".countdown time")))
	page.Press("ce" + browser.Tab + "13800138000" + browser.Tab + "1 Example Road")
	use("#proceed")
	id := awaitOrderPage(page, shop.Unpaid)
	use("#proceed")
	use("#submit")

	awaitOrderPage(page, shop.Paid)
	shop.Equal(t, "the recipient", s.Shopper("grace").Order(id).OK(t).Address.Recipient, "Grace")
}

func TestStorefrontShowsMarkupAsText(t *testing.T) {
	t.Parallel()
	const markup = `<script>document.title="ran"</script><img src=x class=injected>`
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_SHOP_NAME", markup))
	sale := s.OpenSale(t, func(f *shop.SaleFields) {
		f.Title, f.Description, f.Attributes = markup, markup, []shop.Attribute{{Name: "<b>", Value: markup}}
	})
	page, shopper := visitSale(t, s, sale)
	shopper.AddAddress(shop.Address{Recipient: "<b>Ada</b>", Phone: "13800138000", Address: markup}).OK(t)
	showsText := func(selectors ...string) {
		for _, selector := range selectors {
			page.AwaitText(selector, markup)
		}
		shop.Equal(t, "elements made of text", page.Count("body script, body b, .injected"), 0)
	}

	showsText(".brand", "h1", "#details .prose", "#details dd")
	pressBuy(page, "Buy now")
	showsText("#summary", "#delivery")
	page.Click(`nav a[href="/orders"]`)
	showsText(".order-row")
	page.Click(".brand")
	showsText(".tile")
}

func TestStorefrontSpeaksTheBrowsersLanguageUntilSwitched(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Price("9999999999.99"))
	page := browser.Open(t, browser.Language("zh-CN"))
	page.Go(s.URL() + "/sales/" + sale.ID + "#token=" + s.Token(s.NewShopper().ID, nil))

	page.AwaitText("html:lang(zh) #buy", "立即抢购")
	shop.Equal(t, "the price", page.Text(".prices strong"), "¥9,999,999,999.99")
	page.Click("#language")
	page.AwaitText("html:lang(en) #buy", "Buy now")
}

func TestStorefrontAsksForAnAddressBeforeAnAutomaticCheckout(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	page, _ := visitSale(t, s, s.OpenSale(t, shop.AutoCheckout()))

	pressBuy(page, "Buy now")
	pressBuy(page, "Add an address")
	typeAddress(page, shop.SomeAddress())
	page.Click("#save-address")
	page.AwaitText(".address-row", "Default")
	page.Click("#back")
	pressBuy(page, "Buy now")

	awaitOrderPage(page, shop.Unpaid)
	page.AwaitText("#delivery", shop.SomeAddress().Address)
}

func TestStorefrontKeepsTheAddressBookAndCancelsAnOrder(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t)
	page, shopper := visitSale(t, s, sale)
	home := shopper.AddAddress(shop.SomeAddress()).OK(t)
	office := shopper.AddAddress(shop.Address{Recipient: "Reception", Phone: "13800138000", Address: "2 Example Road"}).OK(t)

	pressBuy(page, "Buy now")
	page.Click("#edit-" + office.ID)
	page.Type("#street", "3 Example Road")
	page.Click("#save-address")
	page.AwaitText(".address-row:has(:checked)", "3 Example Road")
	page.Click("#proceed")
	id := awaitOrderPage(page, shop.Unpaid)
	shop.Equal(t, "the order's address", shopper.Order(id).OK(t).Address.Address, "3 Example Road")

	page.Click("#cancel")
	page.Click("#really-cancel")
	awaitOrderPage(page, shop.Cancelled)
	s.AwaitAvailable(t, sale, 10)

	page.Click(`nav a[href="/addresses"]`)
	page.Click("#delete-" + home.ID)
	page.AwaitGone("#address-" + home.ID)
	shop.Equal(t, "addresses left", len(shopper.Addresses().OK(t).Items), 1)
}

func TestStorefrontTakesOnlyATokenThatItAskedTheShopFor(t *testing.T) {
	t.Parallel()
	tokens := make(chan string, 1)
	login := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("return_to")+"#token="+url.QueryEscape(<-tokens), http.StatusSeeOther)
	}))
	t.Cleanup(login.Close)
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_LOGIN_URL", login.URL+"/login?app=sale"))
	sale := s.OpenSale(t)

	page := atSale(t, s.URL(), s.Token("stranger", nil), sale)
	page.AwaitText("#buy", "Sign in to buy")
	if strings.Contains(page.URL(), "token") {
		t.Errorf("the token stays in the address %s", page.URL())
	}

	tokens <- "expired-or-forged"
	page.Click("#buy")
	page.AwaitText("#problem", "signed out")

	tokens <- s.Token("ada", nil)
	pressBuy(page, "Sign in to buy")
	pressBuy(page, "Buy now")
	shop.Equal(t, "the buyer", s.Shopper("ada").Order(awaitOrderPage(page, shop.Held)).OK(t).UserID, "ada")
}
