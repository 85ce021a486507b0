package console_test

import (
	"encoding/base64"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/gateway/internal/admin"
	"example.com/flashsale/services/gateway/internal/console"
)

const (
	meiToken   = "the-token-of-mei-0123456789abcdefghij"
	mainToken  = "the-unnamed-token-0123456789abcdefghi"
	secret     = "the-secret-0123456789abcdefghijklmnop"
	nextSecret = "the-next-secret-0123456789abcdefghijk"
	// noRoute gets 404 from the admin API once the caller is let in, and needs no service behind it.
	noRoute = "/admin/v1/nothing"
)

type headers = map[string]string

func ownPage() headers {
	return headers{"X-Flashsale-Console": "1", "Sec-Fetch-Site": "same-origin", "Origin": "http://example.com"}
}

// gateway is an admin port whose clock the test moves.
type gateway struct {
	http.Handler
	now time.Time
}

func newGateway(t *testing.T, changes ...func(*console.Deps)) *gateway {
	t.Helper()
	g := &gateway{now: time.Now()}
	deps := console.Deps{
		Admins: admin.Config{Token: settings.Secret{Current: mainToken}, Tokens: "mei=" + meiToken},
		Secret: settings.Secret{Current: secret}, Now: func() time.Time { return g.now }, Log: slog.New(slog.DiscardHandler),
	}
	for _, change := range changes {
		change(&deps)
	}
	deps.API = admin.New(deps.Admins, admin.Deps{Shop: settings.Shop{Zone: time.UTC}, Log: deps.Log})
	var err error
	if g.Handler, err = console.New(deps); err != nil {
		t.Fatal(err)
	}
	return g
}

func (g *gateway) ask(method, target, body string, session *http.Cookie, header headers) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	for name, value := range header {
		request.Header.Set(name, value)
	}
	if session != nil {
		request.AddCookie(session)
	}
	reply := httptest.NewRecorder()
	g.ServeHTTP(reply, request)
	return reply
}

func (g *gateway) tryToken(token string, header headers) *httptest.ResponseRecorder {
	return g.ask(http.MethodPost, "/session", `{"token":"`+token+`"}`, nil, header)
}

func (g *gateway) logIn(t *testing.T) *http.Cookie {
	t.Helper()
	return cookieOf(t, g.tryToken(meiToken, ownPage()))
}

func (g *gateway) admits(session *http.Cookie) bool {
	reply := g.ask(http.MethodGet, "/admin/v1/settings", "", session, nil)
	return reply.Code == http.StatusOK && strings.Contains(reply.Body.String(), `"actor":"mei"`)
}

func cookieOf(t *testing.T, reply *httptest.ResponseRecorder) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatalf("the reply %d %s has no cookie: %v", reply.Code, reply.Body, err)
	}
	return cookie
}

func TestFirstPageNeedsASession(t *testing.T) {
	t.Parallel()
	g := newGateway(t)

	if reply := g.ask(http.MethodGet, "/", "", nil, nil); reply.Code != http.StatusSeeOther || reply.Header().Get("Location") != "/login" {
		t.Errorf("without a session, / gives %d to %q, want a redirect to /login", reply.Code, reply.Header().Get("Location"))
	}
	for target, session := range map[string]*http.Cookie{"/": g.logIn(t), "/login": nil, "/assets/login.js": nil} {
		reply := g.ask(http.MethodGet, target, "", session, nil)
		if policy := reply.Header().Get("Content-Security-Policy"); reply.Code != http.StatusOK || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("%s gives %d with the policy %q, want 200 under a strict one", target, reply.Code, policy)
		}
	}
}

func TestCookieIsHiddenFromScriptsAndOtherSites(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	for origin, secure := range map[string]bool{"http://example.com": false, "https://example.com": true} {
		header := ownPage()
		header["Origin"] = origin

		cookie := cookieOf(t, g.tryToken(meiToken, header))

		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure != secure || cookie.MaxAge != 12*60*60 {
			t.Errorf("from %s the cookie is %v, want HttpOnly, Strict, 12 hours and Secure=%t", origin, cookie, secure)
		}
		if content, err := base64.RawURLEncoding.DecodeString(cookie.Value); err != nil || strings.Contains(string(content), meiToken) {
			t.Errorf("the cookie shows its token, or is not base64: %v", err)
		}
	}
}

func TestSessionIsGoodWhereItsSecretAndItsTokenAre(t *testing.T) {
	t.Parallel()
	session := newGateway(t).logIn(t)
	for name, c := range map[string]struct {
		change func(*console.Deps)
		admits bool
	}{
		"another gateway":  {func(*console.Deps) {}, true},
		"secret rotating":  {func(d *console.Deps) { d.Secret = settings.Secret{Current: nextSecret, Previous: secret} }, true},
		"secret replaced":  {func(d *console.Deps) { d.Secret = settings.Secret{Current: nextSecret} }, false},
		"token removed":    {func(d *console.Deps) { d.Admins.Tokens = "" }, false},
		"name given a new": {func(d *console.Deps) { d.Admins.Tokens = "mei=new-" + meiToken }, false},
	} {
		if got := newGateway(t, c.change).admits(session); got != c.admits {
			t.Errorf("%s: admitted is %t, want %t", name, got, c.admits)
		}
	}
}

func TestSessionExpires(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	session := g.logIn(t)

	if g.now = g.now.Add(12*time.Hour - time.Second); !g.admits(session) {
		t.Error("the session ended early")
	}
	if g.now = g.now.Add(time.Second); g.admits(session) {
		t.Error("the session outlived its 12 hours")
	}
}

func TestAlteredCookieIsNoSession(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	session := g.logIn(t)
	sealed, err := base64.RawURLEncoding.DecodeString(session.Value)
	if err != nil {
		t.Fatal(err)
	}
	values := []string{"not base64!", meiToken}
	for i := range sealed {
		sealed[i] ^= 1
		values = append(values, base64.RawURLEncoding.EncodeToString(sealed))
		sealed[i] ^= 1
		values = append(values, base64.RawURLEncoding.EncodeToString(sealed[:i]))
	}
	for _, value := range values {
		if reply := g.ask(http.MethodGet, noRoute, "", &http.Cookie{Name: session.Name, Value: value}, nil); reply.Code != http.StatusUnauthorized {
			t.Fatalf("the cookie %q gives %d, want 401", value, reply.Code)
		}
	}
}

func TestOnlyTheConsolesOwnPagesMayUseASession(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	session := g.logIn(t)
	for name, header := range map[string]headers{
		"no header":                  {"Sec-Fetch-Site": "same-origin"},
		"another site":               {"X-Flashsale-Console": "1", "Sec-Fetch-Site": "cross-site"},
		"another port":               {"X-Flashsale-Console": "1", "Sec-Fetch-Site": "same-site"},
		"another origin, plain HTTP": {"X-Flashsale-Console": "1", "Origin": "http://example.com:8080"},
	} {
		for _, route := range [][2]string{
			{http.MethodPost, noRoute}, {http.MethodPut, noRoute}, {http.MethodPatch, noRoute}, {http.MethodDelete, noRoute},
			{http.MethodPost, "/session"}, {http.MethodDelete, "/session"},
		} {
			if reply := g.ask(route[0], route[1], `{"token":"`+meiToken+`"}`, session, header); reply.Code != http.StatusForbidden {
				t.Errorf("%s: %v gives %d, want 403", name, route, reply.Code)
			}
		}
	}
	if reply := g.ask(http.MethodPost, noRoute, "", session, ownPage()); reply.Code != http.StatusNotFound {
		t.Errorf("the console's own request gives %d, want it to reach the API", reply.Code)
	}
}

func TestBearerTokenIsJudgedAlone(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	session := g.logIn(t)
	for token, want := range map[string]int{mainToken: http.StatusNotFound, "wrong": http.StatusUnauthorized} {
		if reply := g.ask(http.MethodPost, noRoute, "", session, headers{"Authorization": "Bearer " + token}); reply.Code != want {
			t.Errorf("the token %q beside a session gives %d, want %d", token, reply.Code, want)
		}
	}
}

func TestGuessingIsSlowedForItsOwnAddress(t *testing.T) {
	t.Parallel()
	g := newGateway(t, func(d *console.Deps) {
		if err := d.Proxies.Set("192.0.2.1"); err != nil { // the peer of every httptest request
			t.Fatal(err)
		}
	})
	guesser := ownPage()
	guesser["X-Forwarded-For"] = "198.51.100.7"
	g.now = g.now.Add(time.Minute)

	for range 10 {
		if reply := g.tryToken("wrong", guesser); reply.Code != http.StatusUnauthorized || reply.Header().Get("Set-Cookie") != "" {
			t.Fatalf("a wrong token gives %d %v, want 401 and no cookie", reply.Code, reply.Header())
		}
	}

	if reply := g.tryToken(meiToken, guesser); reply.Code != http.StatusTooManyRequests {
		t.Errorf("the eleventh try gives %d, want 429", reply.Code)
	}
	if reply := g.tryToken(meiToken, ownPage()); reply.Code != http.StatusOK {
		t.Errorf("another address gets %d, want 200", reply.Code)
	}
	g.now = g.now.Add(time.Second)
	if reply := g.tryToken(meiToken, guesser); reply.Code != http.StatusOK {
		t.Errorf("a second later the right token gives %d, want 200", reply.Code)
	}
}

func TestLoggingOutDeletesTheCookie(t *testing.T) {
	t.Parallel()
	g := newGateway(t)
	session := g.logIn(t)

	cookie := cookieOf(t, g.ask(http.MethodDelete, "/session", "", session, ownPage()))

	if cookie.Name != session.Name || cookie.Path != session.Path || cookie.MaxAge >= 0 {
		t.Errorf("the cookie is %v, want %s deleted", cookie, session.Name)
	}
}
