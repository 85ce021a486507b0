package demo_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/internal/demo"
)

const jwtSecret = "a secret of the test, of over 32 bytes"

func serve(request *http.Request) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	demo.New(demo.Options{JWTSecret: jwtSecret, Log: slog.New(slog.DiscardHandler)}).ServeHTTP(reply, request)
	return reply
}

func loginRequest(returnTo string) *http.Request {
	form := url.Values{"user": {"ada"}, "return_to": {returnTo}}
	request := httptest.NewRequest(http.MethodPost, "http://shop.test/demo/login", strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func TestTokenNamesTheShopperAndExpires(t *testing.T) {
	t.Parallel()
	text := serve(httptest.NewRequest(http.MethodGet, "/demo/token?user=ada&member=true", nil)).Body.String()

	claims := jwt.MapClaims{}
	key := func(*jwt.Token) (any, error) { return []byte(jwtSecret), nil }
	if _, err := jwt.ParseWithClaims(strings.TrimSpace(text), claims, key, jwt.WithExpirationRequired()); err != nil {
		t.Fatal(err)
	}
	if claims["sub"] != "ada" || claims["member"] != true {
		t.Errorf("the claims are %v, want the member ada", claims)
	}
}

func TestTokenNeedsAName(t *testing.T) {
	t.Parallel()
	for _, user := range []string{"", strings.Repeat("a", 129), "%FF"} {
		if got := serve(httptest.NewRequest(http.MethodGet, "/demo/token?user="+user, nil)).Code; got != http.StatusBadRequest {
			t.Errorf("user=%.10s gives %d, want 400", user, got)
		}
	}
}

func TestLoginSendsTheTokenOnlyToTheStorefront(t *testing.T) {
	t.Parallel()
	const storefront = "http://shop.test/sales/s1?login=7"
	if got := serve(loginRequest(storefront)).Header().Get("Location"); !strings.HasPrefix(got, storefront+"#token=ey") {
		t.Errorf("the login leads to %q, want the storefront with a token", got)
	}
	for _, elsewhere := range []string{"", "http://other.test/", "//other.test/", "http://shop.test@other.test/", "javascript://shop.test/"} {
		if reply := serve(loginRequest(elsewhere)); reply.Code != http.StatusBadRequest {
			t.Errorf("return_to=%s gives %d to %q, want 400", elsewhere, reply.Code, reply.Header().Get("Location"))
		}
	}
}

func TestAnotherSiteCannotPostToTheDemo(t *testing.T) {
	t.Parallel()
	request := loginRequest("http://shop.test/")
	request.Header.Set("Sec-Fetch-Site", "cross-site")
	if got := serve(request).Code; got != http.StatusForbidden {
		t.Errorf("got %d, want 403", got)
	}
}
