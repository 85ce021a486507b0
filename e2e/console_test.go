package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/flashsale/e2e/browser"
	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
)

const (
	consoleSubmit = "main button[type=submit]"
	dialogSubmit  = "dialog button[type=submit]"
)

// openConsole logs in by the link that the demo prints, and opens a view.
func openConsole(t *testing.T, s *shop.Shop, view string, options ...browser.Option) *browser.Page {
	t.Helper()
	page := browser.Open(t, options...)
	page.Go(s.AdminURL() + "/login#token=" + s.Settings[stack.AdminToken])
	page.AwaitVisible("#log-out")
	showView(page, view)
	return page
}

// showView returns once the view that was open has made way for the new one.
func showView(page *browser.Page, view string) {
	page.AwaitVisible("h1")
	page.Await(fmt.Sprintf(`location.hash === %q || (document.querySelector('h1').id = 'old', location.hash = %[1]q)`, view))
	page.AwaitVisible("h1:not(#old)")
}

func confirmDialog(page *browser.Page) {
	page.Click(dialogSubmit)
	page.AwaitGone("dialog")
}

func TestConsoleLoginByKeyboard(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	page := browser.Open(t)
	page.Tolerate(`status of 401 .*/session$`)

	page.Go(s.AdminURL() + "/#/blocks")
	page.Type("[name=token]", "not the token"+browser.Enter)
	page.AwaitText("[role=alert]", "That token is not valid")
	page.Type("[name=token]", s.Settings[stack.AdminToken]+browser.Enter)

	page.AwaitText("h1", "Block list")
	shop.Equal(t, "the cookies that a script sees", browser.Eval[string](page, "document.cookie"), "")

	page.TabTo("#log-out")
	page.Press(browser.Enter)
	page.AwaitVisible("[name=token]")
	page.Go(s.AdminURL() + "/")
	shop.Equal(t, "the address after logging out", page.URL(), s.AdminURL()+"/login")
}

func TestConsoleSessionIsOfNoUseToAnotherPage(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t)
	// Another port of the same host is the same site, so the browser does send the cookie.
	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%s/admin/v1/sales/%s/end"><button>Win</button></form>`, s.AdminURL(), sale.ID)
	}))
	t.Cleanup(neighbour.Close)
	page := openConsole(t, s, "#/")
	page.Tolerate(`/favicon.ico$`)

	page.Go(neighbour.URL)
	page.Click("button")

	page.AwaitText("body", "only for requests from the console's own pages")
	shop.Equal(t, "the sale's state", s.Admin.Sale(sale.ID).OK(t).State, shop.SaleOpen)
}

func TestConsoleShowsEveryViewOnAPhoneInChineseWithMarkupAsText(t *testing.T) {
	t.Parallel()
	const markup = `<script>window.ran = true</script><img src=x onerror="window.ran = true">`
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, func(f *shop.SaleFields) { f.Title, f.Description = markup, markup })
	order := s.Shopper("<b>a/b?c#d%</b>"+sale.ID).Win(t, sale)
	page := openConsole(t, s, "#/orders/"+order.ID, browser.Phone(), browser.Language("zh-CN"))

	page.Click(`a[href^="#/shoppers/"]`)
	page.AwaitText("h1", order.UserID)
	page.AwaitText("td", order.ID)

	for view, want := range map[string]string{
		"#/": "今天", "#/sales?sku=" + sale.SKU: markup, "#/sales/" + sale.ID: markup, "#/sales/" + sale.ID + "/edit": markup,
		"#/sales/new": "保存为草稿", "#/import": "检查文件", "#/orders?sale_id=" + sale.ID: markup, "#/orders/" + order.ID: markup,
		"#/refunds": "待退款", "#/blocks": "黑名单", "#/log?subject=" + sale.ID: "发布活动", "#/audit": "开始对账",
		"#/dead-letters": "没有死信", "#/sales/unknown": "未找到", "#/unknown": "页面不存在",
	} {
		showView(page, view)
		page.AwaitText("main", want)
		shop.Equal(t, "elements made of markup in "+view, page.Count("main script, main img, main b"), 0)
		shop.Equal(t, "the overflow of "+view, browser.Eval[int](page, "document.documentElement.scrollWidth - innerWidth"), 0)
	}
	shop.Equal(t, "whether the markup ran", browser.Eval[bool](page, "'ran' in window"), false)
}

func TestConsoleRefundsAnOrderAndRecordsThePayback(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t, shop.Stock(5))
	payer, holder := s.NewShopper(), s.NewShopper()
	paid := s.Pay(payer.Checkout(t, payer.Win(t, sale))).OK(t)
	held := holder.Win(t, sale)
	page := openConsole(t, s, "#/orders")

	page.Type("[name=user_id]", payer.ID+browser.Enter)
	page.Await("document.querySelectorAll('tbody tr').length === 1 && location.hash.includes('user_id')")
	export := browser.Eval[string](page, "fetch(document.querySelector('#export').href).then(reply => reply.text())")
	if !strings.Contains(export, paid.ID) || strings.Contains(export, held.ID) {
		t.Errorf("the export is %q, want only the order that the filter shows", export)
	}

	page.Click(`a[href="#/orders/` + paid.ID + `"]`)
	page.Click("#refund")
	shop.Equal(t, "restock choices made for the operator", page.Count("dialog :checked"), 0)
	page.Click("[name=restock][value=false]")
	confirmDialog(page)
	page.AwaitText("#history", "Refund due")
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 4, Available: 3, Held: 1})

	showView(page, "#/")
	page.Click(`#alerts a[href="#/refunds"]`)
	row := `tr:has(a[href="#/orders/` + paid.ID + `"])`
	page.Click(row + " .mark-refunded")
	confirmDialog(page)
	page.AwaitGone(row)
	payer.AwaitOrder(t, paid.ID, shop.Refunded)

	showView(page, "#/orders/"+held.ID)
	page.Click("#cancel")
	confirmDialog(page)
	page.AwaitText("#state", "Cancelled")
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 4, Available: 4})
}

func TestConsoleBlocksAndErasesAShopper(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale, shopper := s.OpenSale(t), s.NewShopper()
	shopper.AddAddress(shop.SomeAddress()).OK(t)
	page := openConsole(t, s, "#/shoppers/"+shopper.ID)

	page.Click("#erase")
	confirmDialog(page)
	shop.Equal(t, "addresses left", len(shopper.Addresses().OK(t).Items), 0)

	page.AwaitText("td", "Personal details erased")
	page.Click("#block")
	page.Type("[name=reason]", "a script"+browser.Enter)
	row := `tr:has(a[href="#/shoppers/` + shopper.ID + `"])`
	page.AwaitText(row, "a script")
	shopper.Code(sale).Refused(t, shop.NotEligible)

	page.Click(row + " .unblock")
	page.AwaitGone(row)
	shopper.Win(t, sale)
}

func TestConsoleAudit(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale := s.OpenSale(t)
	s.NewShopper().Win(t, sale)
	page := openConsole(t, s, "#/audit?sale_id="+sale.ID)

	page.Click(consoleSubmit)
	page.AwaitText("#result", "Everything adds up. Sales checked: 1")

	// The product mends a real fault by itself within moments, so one reply is given a finding instead.
	page.Await(`(real => window.fetch = async () => {
		window.fetch = (url, request) => (window.sent = request.body, real(url, request));
		return Response.json({ok: false, sales: [{sale_id: '` + sale.ID + `', findings: ['unit 7 is lost'], repaired: []}]});
	})(fetch)`)
	page.Click(consoleSubmit)
	page.AwaitText("#result", "unit 7 is lost")
	page.Click("#repair")

	page.AwaitText("#result", "Everything adds up")
	shop.Equal(t, "the repair's request", browser.Eval[string](page, "sent"), `{"sale_id":"`+sale.ID+`","repair":true}`)
}
