package browser

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/flashsale/e2e/shop"
)

// Keys for Press.
const (
	Enter = kb.Enter
	Tab   = kb.Tab
)

const maxTabStops = 200

// Go opens an address, and waits until it has loaded.
func (p *Page) Go(url string) {
	p.t.Helper()
	p.Do(chromedp.Navigate(url))
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	p.Do(chromedp.Reload())
}

// Click clicks the first shown element with the mouse, once it is enabled and nothing covers it.
func (p *Page) Click(selector string) {
	p.t.Helper()
	aim := `(element => {
		if (!element) throw 'it is not shown';
		if (element.matches(':disabled, [aria-disabled=true]')) throw 'it is disabled';
		element.scrollIntoView({block: 'center', behavior: 'instant'});
		const box = element.getClientRects()[0], point = [box.x + box.width / 2, box.y + box.height / 2];
		if (!element.contains(document.elementFromPoint(...point))) throw 'it is covered';
		return point;
	})(` + visible(selector) + `)`
	var point [2]float64
	shop.Eventually(p.t, func() (err error) {
		if point, err = run(p, chromedp.Evaluate[[2]float64](aim)); err != nil {
			return fmt.Errorf("click %s: %w", selector, err)
		}
		return nil
	})
	p.Do(chromedp.MouseClickXY(point[0], point[1]))
}

// Type replaces a field's text by pressing keys.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Await("(e => e && (e.focus(), e.select(), document.activeElement === e))(" + visible(selector) + ")")
	p.Press(kb.Backspace + text)
}

// Set gives a value to a control that is not typed into, such as a list or a date.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Await(`(e => e && (e.value = ` + quote(value) + `,
		['input', 'change'].map(type => e.dispatchEvent(new Event(type, {bubbles: true})))))(` + visible(selector) + ")")
}

// Upload chooses a file in a file input.
func (p *Page) Upload(selector, path string) {
	p.t.Helper()
	p.Do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Press sends keys to whatever has the focus.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(keys))
}

// TabTo presses Tab until an element has the focus.
func (p *Page) TabTo(selector string) {
	p.t.Helper()
	p.AwaitVisible(selector)
	for range maxTabStops {
		if Eval[bool](p, "document.activeElement.matches("+quote(selector)+")") {
			return
		}
		p.Press(Tab)
	}
	p.t.Fatalf("the Tab key does not reach %s", selector)
}

// BeforeEachLoad runs a script ahead of every page's own.
func (p *Page) BeforeEachLoad(script string) {
	p.t.Helper()
	if _, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}); err != nil {
		p.t.Fatal(err)
	}
}

// StandIn answers the requests for a third party's script with source, inside the browser. The
// Content-Security-Policy applies as it would to the real one. In urlPattern, * matches anything.
func (p *Page) StandIn(urlPattern, source string) {
	p.t.Helper()
	ctx, stop := context.WithCancel(p.ctx)
	requests := chromedp.Events(ctx, fetch.RequestPaused)
	var server sync.WaitGroup
	server.Go(func() {
		for request, err := range requests {
			if err == nil {
				_, err = chromedp.Call(ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
					RequestID: request.RequestID, ResponseCode: http.StatusOK, Body: []byte(source),
					ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/javascript"}},
				})
			}
			if err != nil && ctx.Err() == nil {
				p.t.Errorf("stand in for %s: %v", urlPattern, err)
			}
		}
	})
	p.t.Cleanup(func() {
		stop()
		server.Wait()
	})
	if _, err := chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: urlPattern}}}); err != nil {
		p.t.Fatal(err)
	}
}
