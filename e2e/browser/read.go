package browser

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"example.com/flashsale/e2e/shop"
)

// Await waits until a JavaScript expression is truthy, also across a navigation.
func (p *Page) Await(condition string) {
	p.t.Helper()
	shop.Eventually(p.t, func() error {
		met, err := run(p, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		if err != nil {
			return err
		}
		return shop.Want(condition, met, true)
	})
}

// AwaitVisible waits until an element is shown.
func (p *Page) AwaitVisible(selector string) {
	p.t.Helper()
	p.Await(visible(selector))
}

// AwaitGone waits until no such element is shown.
func (p *Page) AwaitGone(selector string) {
	p.t.Helper()
	p.Await("!" + visible(selector))
}

// AwaitText waits until a shown element's text contains want.
func (p *Page) AwaitText(selector, want string) {
	p.t.Helper()
	shop.Eventually(p.t, func() error {
		texts, err := run(p, chromedp.Evaluate[[]string](allVisible(selector)+".map(e => e.innerText)"))
		if err == nil && !strings.Contains(strings.Join(texts, "\x00"), want) {
			return fmt.Errorf("%s reads %q, want %q in it", selector, texts, want)
		}
		return err
	})
}

// Text gives the text of the first shown element.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.AwaitVisible(selector)
	return Eval[string](p, visible(selector)+".innerText")
}

// Count gives the number of such elements just now, shown or not.
func (p *Page) Count(selector string) int {
	p.t.Helper()
	return Eval[int](p, "document.querySelectorAll("+quote(selector)+").length")
}

// URL gives the address that the page has just now.
func (p *Page) URL() string {
	p.t.Helper()
	return Eval[string](p, "location.href")
}

func allVisible(selector string) string {
	return "[...document.querySelectorAll(" + quote(selector) + ")].filter(e => e.checkVisibility())"
}

func visible(selector string) string { return allVisible(selector) + "[0]" }

// quote writes a JavaScript string.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
