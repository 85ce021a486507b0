package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/flashsale/e2e/browser"
)

// complaints keeps what would fail a test.
type complaints struct {
	testing.TB
	lines []string
}

func (c *complaints) Errorf(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func TestEveryKindOfConsoleErrorFailsATestButARefusalOfTheAPI(t *testing.T) {
	t.Parallel()
	site := http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		fmt.Fprint(w, `<!doctype html><script>"inline"</script><script src="/page.js"></script><input><button>Go</button>`)
	})
	site.HandleFunc("/page.js", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `onclick = async () => {
			await fetch('/v1/refused');
			await fetch('/missing.css');
			console.error('logged');
			document.body.append('done in ' + navigator.language);
			throw new Error(document.querySelector('input').value);
		};`)
	})
	server := httptest.NewServer(site)
	defer server.Close()

	var heard complaints
	t.Run("page", func(t *testing.T) {
		heard.TB = t
		page := browser.Open(&heard, browser.Language("zh-CN"))
		page.Go(server.URL)
		page.Type("input", "thrown")
		page.TabTo("button")
		page.Click("button")
		page.AwaitText("body", "done in zh-CN")
	})
	if heard.Skipped() {
		t.SkipNow()
	}

	all := strings.Join(heard.lines, "\n")
	for text, want := range map[string]bool{
		"Content Security Policy": true, "/missing.css": true, "logged": true, "thrown": true, "/v1/refused": false,
	} {
		if strings.Contains(all, text) != want {
			t.Errorf("a complaint about %q: want %t in\n%s", text, want, all)
		}
	}
}
