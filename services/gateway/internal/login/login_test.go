package login

import (
	"crypto/ed25519"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
)

const secret = "a secret that is long enough for a test"

func mint(t *testing.T, method jwt.SigningMethod, key any, kid string, changes jwt.MapClaims) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": "ann", "exp": time.Now().Add(time.Minute).Unix(), "iss": "shop", "aud": []string{"other", "sale"}}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = kid
	signed, err := token.SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return "Bearer " + signed
}

func withSecret(t *testing.T, changes jwt.MapClaims) string {
	t.Helper()
	return mint(t, jwt.SigningMethodHS256, []byte(secret), "", changes)
}

func expect(t *testing.T, v *Verifier, what, header string, want pb.Code) {
	t.Helper()
	_, err := v.Verify(t.Context(), header, time.Now())
	if want == pb.Code_CODE_UNSPECIFIED && err != nil || want != pb.Code_CODE_UNSPECIFIED && !problem.Is(err, want) {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

const (
	accepted = pb.Code_CODE_UNSPECIFIED
	refused  = pb.Code_CODE_UNAUTHENTICATED
)

func TestClaimsAreChecked(t *testing.T) {
	v := New(Config{Issuer: "shop", Audience: "sale"}, settings.Secret{Current: "another", Previous: secret})
	good := withSecret(t, nil)
	expect(t, v, "the previous secret", good, accepted)
	expect(t, v, "a scheme in lower case", "bearer"+good[len("bearer"):], accepted)
	expect(t, v, "a login server 3 s fast", withSecret(t, jwt.MapClaims{"nbf": time.Now().Unix() + 3, "iat": time.Now().Unix() + 3}), accepted)
	for what, header := range map[string]string{
		"no scheme":           good[len(scheme):],
		"a cut signature":     good[:len(good)-4],
		"HS512":               mint(t, jwt.SigningMethodHS512, []byte(secret), "", nil),
		"another issuer":      withSecret(t, jwt.MapClaims{"iss": "elsewhere"}),
		"no issuer":           withSecret(t, jwt.MapClaims{"iss": nil}),
		"another audience":    withSecret(t, jwt.MapClaims{"aud": "other"}),
		"no expiry":           withSecret(t, jwt.MapClaims{"exp": nil}),
		"not valid yet":       withSecret(t, jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}),
		"a number as sub":     withSecret(t, jwt.MapClaims{"sub": 7}),
		"half a UTF-16 pair":  withSecret(t, jwt.MapClaims{"sub": json.RawMessage(`"\ud800"`)}),
		"a sub in upper case": withSecret(t, jwt.MapClaims{"sub": nil, "SUB": "ann"}),
	} {
		expect(t, v, what, header, refused)
		expect(t, v, what+", again", header, refused)
	}
}

func TestCachedTokenGivesItsWholeIDUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := New(Config{}, settings.Secret{Current: secret})
		var headers []string
		for _, id := range []string{"a", "aB ", "秒杀/<&>", strings.Repeat("x", 39), strings.Repeat("x", 40), strings.Repeat("x", 128)} {
			header := withSecret(t, jwt.MapClaims{"sub": id, "padding": strings.Repeat("p", 10*len(id))})
			headers = append(headers, header)
			for range 2 {
				if shopper, err := v.Verify(t.Context(), header, time.Now()); err != nil || shopper.ID != id {
					t.Errorf("the token of %q is of %q: %v", id, shopper.ID, err)
				}
			}
		}
		v.secrets.Keys = nil // from here on, only the cache can accept a token
		time.Sleep(time.Minute + leeway - time.Millisecond)
		for _, header := range headers {
			expect(t, v, "within the leeway", header, accepted)
		}
		time.Sleep(time.Millisecond)
		for _, header := range headers {
			expect(t, v, "past it", header, refused)
		}
	})
}

func TestCacheHoldsALargeCrowd(t *testing.T) {
	const crowd = 400_000
	cache, now, known := newTokenCache(), time.Now(), 0
	for i := range crowd {
		cache.put(newTokenKey(strconv.Itoa(i), 0), strconv.Itoa(i), now, now.Add(time.Hour))
	}
	for i := range crowd {
		if id, ok := cache.get(newTokenKey(strconv.Itoa(i), 0), now); ok {
			if known++; id != strconv.Itoa(i) {
				t.Fatalf("token %d is of shopper %q", i, id)
			}
		}
	}
	if known < crowd*95/100 {
		t.Errorf("%d of %d tokens are cached", known, crowd)
	}
}

func TestKeysThatCannotBeReadGiveBusyAndKeepTheOldOnes(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	key, err := jwkset.NewJWKFromKey(public, jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: "one"}})
	if err != nil {
		t.Fatal(err)
	}
	one, _ := json.Marshal(key.Marshal())
	var answer atomic.Pointer[string]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(*answer.Load())) }))
	defer server.Close()
	v := New(Config{JWKSURL: server.URL, Algorithms: publicKeyAlgorithms()}, settings.Secret{})
	defer v.jwks.fetches.Close()
	known, unknown := mint(t, jwt.SigningMethodEdDSA, private, "one", nil), mint(t, jwt.SigningMethodEdDSA, private, "two", nil)

	answer.Store(new("<html>"))
	expect(t, v, "before any keys", known, pb.Code_CODE_BUSY)

	answer.Store(new(`{"keys": [{"kty": "future"}, {"kty": "oct", "kid": "shared", "k": "c2hhcmVk"}, ` + string(one) + `]}`))
	expect(t, v, "beside keys of other kinds", known, accepted)
	expect(t, v, "a secret from the set", mint(t, jwt.SigningMethodHS256, []byte("shared"), "shared", nil), refused)

	answer.Store(new(`{"error": "maintenance"}`))
	expect(t, v, "a new key id in an outage", unknown, pb.Code_CODE_BUSY)
	expect(t, v, "a known key in an outage", mint(t, jwt.SigningMethodEdDSA, private, "one", jwt.MapClaims{"sub": "bob"}), accepted)

	answer.Store(new(`{"keys": []}`))
	expect(t, v, "a key id that the login does not have", unknown, refused)
	expect(t, v, "a cached token of a removed key", known, refused)
}
