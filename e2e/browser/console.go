package browser

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/chromedp/chromedp"
)

// refusal matches the line that Chromium logs for every 4xx. From the API, that is an answer and no fault.
const refusal = `^Failed to load resource: the server responded with a status of 4\d\d .* at https?://[^/]+(/admin)?/v1/`

type console struct {
	errors    []string
	tolerated []*regexp.Regexp
}

// Tolerate lets console errors pass that match a regular expression. An error reads "TEXT at URL".
func (p *Page) Tolerate(pattern string) {
	p.console.tolerated = append(p.console.tolerated, regexp.MustCompile(pattern))
}

func (p *Page) watchConsole() {
	p.Tolerate(refusal)
	// The first call starts the browser, which lives as long as that call's context.
	if err := chromedp.Do(p.ctx); err != nil {
		p.t.Fatalf("start chromium: %v", err)
	}
	ctx, stop := context.WithCancel(p.ctx)
	messages := chromedp.Console(ctx)
	var reader sync.WaitGroup
	reader.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleError || message.IsException() {
				p.console.errors = append(p.console.errors, message.Text+" at "+message.URL)
			}
		}
	})
	p.t.Cleanup(func() {
		// The round trip also lets the last messages arrive.
		shown, _ := run(p, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
		stop()
		reader.Wait()
		for _, text := range p.console.errors {
			if !slices.ContainsFunc(p.console.tolerated, func(r *regexp.Regexp) bool { return r.MatchString(text) }) {
				p.t.Errorf("the browser's console has an error: %s", text)
			}
		}
		if p.t.Failed() {
			p.t.Logf("the browser shows %s", shown)
		}
	})
}
