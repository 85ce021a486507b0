package pages_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/flashsale/services/gateway/internal/pages"
)

func ask(handler http.Handler, method, target, etag string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, nil)
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	return reply
}

func TestAssetsServesOnlyFiles(t *testing.T) {
	t.Parallel()
	assets := pages.Assets(fstest.MapFS{
		"assets/views/home.js": {Data: []byte("export {};")},
		"index.html":           {Data: []byte("outside of assets")},
	})
	for _, c := range []struct {
		method, target string
		status         int
		contentType    string
	}{
		{http.MethodGet, "/assets/views/home.js", http.StatusOK, "text/javascript"},
		{http.MethodGet, "/assets/shared/base.css", http.StatusOK, "text/css"},
		{http.MethodGet, "/assets/views/", http.StatusNotFound, "text/plain"},
		{http.MethodGet, "/index.html", http.StatusNotFound, "text/plain"},
		{http.MethodPost, "/assets/views/home.js", http.StatusMethodNotAllowed, "text/plain"},
	} {
		reply := ask(assets, c.method, c.target, "")
		if got := reply.Header().Get("Content-Type"); reply.Code != c.status || !strings.HasPrefix(got, c.contentType) {
			t.Errorf("%s %s = %d %s, want %d %s", c.method, c.target, reply.Code, got, c.status, c.contentType)
		}
	}
}

func TestFileIsSentAgainOnlyWhenItHasChanged(t *testing.T) {
	t.Parallel()
	old, changed := pages.File("a.js", []byte("old")), pages.File("a.js", []byte("new"))
	etag := ask(old, http.MethodGet, "/", "").Header().Get("ETag")

	if got := ask(old, http.MethodGet, "/", etag).Code; got != http.StatusNotModified {
		t.Errorf("the same content gives %d, want 304", got)
	}
	if got := ask(changed, http.MethodGet, "/", etag).Body.String(); got != "new" {
		t.Errorf("changed content gives %q, want it sent", got)
	}
}

func TestPolicyAdmitsAThirdPartyOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	policy := func(origins ...string) string {
		return ask(pages.Secure(http.NotFoundHandler(), origins...), http.MethodGet, "/", "").Header().Get("Content-Security-Policy")
	}
	for got, wants := range map[string][]string{
		policy():                         {"default-src 'none';", "script-src 'self';", "require-trusted-types-for 'script'"},
		policy("https://widget.example"): {"default-src 'none';", "script-src 'self' https://widget.example;", "frame-src https://widget.example"},
	} {
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, "unsafe") {
				t.Errorf("policy %q, want %q and nothing unsafe", got, want)
			}
		}
	}
}
