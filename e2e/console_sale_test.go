package e2e

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/e2e/browser"
	"example.com/flashsale/e2e/shop"
)

func awaitCount(page *browser.Page, name, want string) {
	page.Await(`document.querySelector('#count-` + name + `')?.textContent === '` + want + `'`)
}

func TestConsoleRunsALiveSale(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(5))
	early, late := s.NewShopper(), s.NewShopper()
	s.Pay(early.Checkout(t, early.Win(t, sale))).OK(t)
	page := openConsole(t, s, "#/sales/"+sale.ID)
	page.AwaitText("#state", "Loaded")

	order := late.Win(t, sale)
	awaitCount(page, "held", "1")
	order = late.Checkout(t, order)
	for name, want := range map[string]string{"stock": "5", "available": "3", "held": "0", "unpaid": "1", "paid": "1", "backlog": "0"} {
		awaitCount(page, name, want)
	}
	// The first win came before the page was opened, and the line still climbs from 0 to 2 of the 5.
	page.Await(`document.querySelector('#chart .taken .line').getBBox().height /
		(document.querySelector('#chart .grid').getBBox().y - document.querySelector('#chart .stock').getBBox().y) > 0.39`)

	page.Click("#pause")
	page.AwaitText("#state", "Paused")
	s.NewShopper().Code(sale).Refused(t, shop.Paused)

	page.Click("#extend")
	until := order.ExpiresAt.Add(48 * time.Hour).Truncate(time.Minute)
	page.Set("#until", until.Format("2006-01-02T15:04"))
	confirmDialog(page)
	shop.Equal(t, "the deadline", late.Order(order.ID).OK(t).ExpiresAt.Unix(), until.Unix())

	page.Click("#correct-price")
	page.Type("[name=price]", "12.50"+browser.Enter)
	page.AwaitText(".heading", "12.50")
	page.AwaitGone("dialog")
	page.Click("#pause")
	page.AwaitText("#state", "Open")

	page.Click("#end")
	confirmDialog(page)
	page.AwaitText("#state", "Ended")
	ended := s.Admin.Sale(sale.ID).OK(t)
	shop.Equal(t, "the state", ended.State, shop.SaleEnded)
	shop.Equal(t, "the price", ended.Price, "12.50")
}

func TestConsoleRestsAfterASlowLedgerAndStillFollowsTheSale(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t)
	page := openConsole(t, s, "#/sales/"+sale.ID)
	awaitCount(page, "held", "0")

	page.Await(`(real => (window.reads = '', window.fetch = async (url, request) => {
		if (url.endsWith('/` + sale.ID + `')) reads += 'S';
		if (url.endsWith('/ledger')) {
			reads += 'L';
			if (/^S+L$/.test(reads)) await new Promise(done => setTimeout(done, 2000));
		}
		return real(url, request);
	}))(fetch)`)
	page.Await(`/L.*L/.test(reads)`)
	if reads := browser.Eval[string](page, "reads"); !strings.HasPrefix(strings.TrimLeft(reads, "S"), "LSS") {
		t.Errorf("the sale (S) and its ledger (L) were read as %s, want the sale alone after the slow ledger", reads)
	}
	s.NewShopper().Win(t, sale)
	awaitCount(page, "held", "1")
}

func TestConsoleShowsAStockChangeWhileItRests(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(10))
	page := openConsole(t, s, "#/sales/"+sale.ID)
	awaitCount(page, "stock", "10")

	// With the page's clock set back and stopped, its rest never ends.
	page.Await(`(performance.now = () => 0, true)`)
	page.Click("#change-stock")
	page.Type("[name=delta]", "5"+browser.Enter)
	awaitCount(page, "stock", "15")
}

func TestConsoleShowsTheLineThatAddedStockServes(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale, _ := soldOutSale(t, s)
	page := openConsole(t, s, "#/sales/"+sale.ID)
	awaitCount(page, "waiting", "0")

	lineUp(t, s, sale, 1, 1, 1)
	awaitCount(page, "waiting", "3")

	page.Click("#change-stock")
	page.Type("[name=delta]", "2"+browser.Enter)
	awaitCount(page, "waiting", "1")
}

func TestConsoleChangesStockOnce(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(10))
	page := openConsole(t, s, "#/sales/"+sale.ID)

	page.Click("#change-stock")
	page.Type("[name=delta]", "-500"+browser.Enter)
	page.AwaitText("dialog [role=alert]", "10")

	page.Type("[name=delta]", "20")
	page.Await(`(button => (button.click(), button.click(), true))(document.querySelector('` + dialogSubmit + `'))`)
	page.AwaitGone("dialog")
	awaitCount(page, "stock", "30")

	page.Await(`(real => window.fetch = async (url, request) => {
		const reply = await real(url, request);
		if (url.endsWith('/stock')) throw new TypeError('the reply is lost');
		return reply;
	})(fetch)`)
	page.Click("#change-stock")
	page.Type("[name=delta]", "5"+browser.Enter)
	page.AwaitVisible("#unanswered")
	page.Reload()
	awaitCount(page, "stock", "35")
	page.Click("#change-stock")
	page.AwaitVisible("#unanswered")
	confirmDialog(page)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 35, Available: 35})

	page.Click("#change-stock")
	page.Type("[name=delta]", "5"+browser.Enter)
	awaitCount(page, "stock", "40")
}

func TestConsoleExplainsAStaleEditAndKeepsBothChanges(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t)
	page := openConsole(t, s, "#/sales/"+sale.ID+"/edit")
	page.Type("[name=title]", "Mine")
	endsAt := sale.EndsAt.Add(time.Hour).Truncate(time.Minute)
	page.Set("#ends_at", endsAt.Format("2006-01-02T15:04"))
	s.Admin.EditSale(sale.ID, shop.SaleFields{Price: "7.77"}).OK(t)

	page.Click(consoleSubmit)
	page.AwaitText("#stale-edit", "7.77")
	shop.Equal(t, "the title after the stale edit", s.Admin.Sale(sale.ID).OK(t).Title, sale.Title)

	page.Click(consoleSubmit)
	page.AwaitText("h1", "Mine")
	saved := s.Admin.Sale(sale.ID).OK(t)
	shop.Equal(t, "the other admin's price", saved.Price, "7.77")
	shop.Equal(t, "the end", saved.EndsAt.UnixMilli(), endsAt.UnixMilli())
	shop.Equal(t, "the start, which nobody touched", saved.StartsAt.UnixMilli(), sale.StartsAt.UnixMilli())
}

func TestConsoleCreatesAndCopiesASaleInTheShopsZone(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_TIMEZONE", "Europe/Berlin"))
	page := openConsole(t, s, "#/sales/new")
	page.AwaitText("#zone", "Europe/Berlin")
	for name, text := range map[string]string{
		"title": "Kettle", "sku": "0042", "price": "49", "stock": "50", "attributes": "Colour: red", "claim": "tier", "values": "gold",
	} {
		page.Type("[name="+name+"]", text)
	}
	page.Click("[name=challenge]")
	page.Set("#ends_at", "2031-10-26T12:00")
	page.Set("#draw_at", "2031-10-26T10:00")

	page.Set("#starts_at", "2031-03-30T02:30")
	page.Click(consoleSubmit)
	page.AwaitText("[role=alert]", "no such time")

	page.Set("#starts_at", "2031-10-26T02:30")
	page.Set("#starts_at + select", "+01:00")
	page.Click(consoleSubmit)
	page.AwaitText("#state", "Draft")
	sale := s.Admin.Sale(path.Base(page.URL())).OK(t)
	shop.Equal(t, "the start", sale.StartsAt.Format(time.RFC3339), "2031-10-26T01:30:00Z")
	shop.Equal(t, "the draw", sale.DrawAt.Format(time.RFC3339), "2031-10-26T09:00:00Z")
	shop.Equal(t, "who may enter", sale.Eligibility.Claim+"="+strings.Join(sale.Eligibility.Values, ","), "tier=gold")
	shop.Equal(t, "the challenge", sale.Challenge, true)
	shop.Equal(t, "the attribute", sale.Attributes[0], shop.Attribute{Name: "Colour", Value: "red"})

	page.Click("#copy")
	confirmDialog(page)
	page.AwaitText(".heading", "Oct 27, 2031, 2:30")
	copyID := path.Base(page.URL())
	page.Click("#delete")
	confirmDialog(page)
	s.Admin.Do(http.MethodGet, "/admin/v1/sales/"+copyID, nil).Refused(t, shop.NotFound)
}

func TestConsoleFollowsADraw(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	draft := s.Admin.CreateSale(shop.NewSale(shop.DrawIn(time.Hour))).OK(t)
	page := openConsole(t, s, "#/sales/"+draft.ID)

	page.Click("#publish")
	confirmDialog(page)
	page.AwaitText("#draw", "Due")
	page.AwaitText(".facts", s.Admin.Sale(draft.ID).OK(t).DrawCommitment)

	drawn := s.OpenSale(t, shop.DrawIn(2*time.Second))
	showView(page, "#/sales/"+drawn.ID)
	page.AwaitText("#draw", "Drawn")
	page.AwaitText(".facts", "Seed")
}
