// Package browser drives headless Chromium for a test.
//
// Elements are named by CSS selectors. Every method waits for what it needs and
// ends the test if that never comes. A console error, an uncaught exception or
// a violation of the Content-Security-Policy fails the test too.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/servertest"
)

// Page is the one tab of a browser with a new, empty profile.
type Page struct {
	t       testing.TB
	ctx     context.Context
	console console
}

type plan struct {
	language      string
	width, height int64
	scale         float64
}

// Option changes the browser, which by default is an English one on a desktop.
type Option func(*plan)

// Phone gives the browser a phone's screen.
func Phone() Option { return func(p *plan) { p.width, p.height, p.scale = 390, 844, 2 } }

// Language sets the language that the browser prefers, such as "zh-CN".
func Language(tag string) Option { return func(p *plan) { p.language = tag } }

// Open starts a browser that ends with the test. It can reach loopback only.
func Open(t testing.TB, options ...Option) *Page {
	t.Helper()
	p := plan{language: "en-US", width: 1280, height: 860, scale: 1}
	for _, option := range options {
		option(&p)
	}
	program, err := find()
	servertest.Require(t, err)
	flags := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("accept-lang", p.language),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		// Chromium does not start as root with its sandbox.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	// The test's own context ends before the cleanups, which still need the browser.
	allocator, endAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), flags...)
	t.Cleanup(endAllocator)
	ctx, endBrowser := chromedp.NewContext(allocator)
	t.Cleanup(endBrowser)

	page := &Page{t: t, ctx: ctx}
	page.watchConsole()
	page.Do(chromedp.EmulateViewport(p.width, p.height, chromedp.EmulateScale(p.scale)))
	return page
}

func find() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("chromium is %w", servers.ErrNotInstalled)
}

// Do runs chromedp actions, for what the other methods lack.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p, chromedp.Steps(steps...))
}

// Eval gives the value of a JavaScript expression, waiting for it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return must(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func must[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := run(p, action)
	if err != nil {
		p.t.Fatalf("browser: %v", err)
	}
	return value
}

func run[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, shop.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}
