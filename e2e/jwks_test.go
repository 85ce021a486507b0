package e2e

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
)

type loginKey struct {
	id      string
	method  jwt.SigningMethod
	private crypto.Signer
}

func newLoginKey(t *testing.T, method jwt.SigningMethod) loginKey {
	t.Helper()
	key := loginKey{id: rand.Text(), method: method}
	var err error
	switch method {
	case jwt.SigningMethodRS256:
		key.private, err = rsa.GenerateKey(rand.Reader, 2048)
	case jwt.SigningMethodES256:
		key.private, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	default:
		_, key.private, err = ed25519.GenerateKey(rand.Reader)
	}
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// keyServer is a shop's login as flashsale sees it. It is down until it has published keys.
type keyServer struct {
	t   *testing.T
	set atomic.Pointer[jwkset.JWKSMarshal]
	*shop.Shop
}

func startWithKeyServer(t *testing.T, options ...shop.Option) *keyServer {
	t.Helper()
	k := &keyServer{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if set := k.set.Load(); set != nil {
			_ = json.NewEncoder(w).Encode(set)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	k.Shop = shop.Start(t, shop.Embedded, append(options, shop.Set(stack.JWTSecret, ""), shop.Set("FLASHSALE_JWKS_URL", server.URL),
		shop.Set("FLASHSALE_JWT_ISSUER", "https://login.example"), shop.Set("FLASHSALE_JWT_AUDIENCE", "flashsale"))...)
	return k
}

func (k *keyServer) publish(keys ...loginKey) {
	var set jwkset.JWKSMarshal
	for _, key := range keys {
		public, err := jwkset.NewJWKFromKey(key.private.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: key.id}})
		if err != nil {
			k.t.Fatal(err)
		}
		set.Keys = append(set.Keys, public.Marshal())
	}
	k.set.Store(&set)
}

func (k *keyServer) logIn(key loginKey, changes jwt.MapClaims) shop.Shopper {
	return k.signedWith(key.id, key.method, key.private, changes)
}

func (k *keyServer) signedWith(keyID string, method jwt.SigningMethod, secret any, changes jwt.MapClaims) shop.Shopper {
	claims := jwt.MapClaims{"sub": rand.Text(), "exp": time.Now().Add(time.Hour).Unix(), "iss": "https://login.example", "aud": "flashsale"}
	maps.Copy(claims, changes)
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = keyID
	signed, err := token.SignedString(secret)
	if err != nil {
		k.t.Fatal(err)
	}
	return k.Visitor().With(shop.Bearer(signed))
}

func TestPublicKeysLogShoppersInWithPinnedAlgorithms(t *testing.T) {
	t.Parallel()
	s := startWithKeyServer(t)
	sale := s.OpenSale(t)
	rs, es, ed := newLoginKey(t, jwt.SigningMethodRS256), newLoginKey(t, jwt.SigningMethodES256), newLoginKey(t, jwt.SigningMethodEdDSA)
	s.logIn(rs, nil).With(shop.NoRetry()).Code(sale).Refused(t, shop.Busy)

	s.publish(rs, es, ed)
	for _, key := range []loginKey{rs, es, ed} {
		s.logIn(key, nil).Win(t, sale)
	}
	publicBytes, err := x509.MarshalPKIXPublicKey(rs.private.Public())
	if err != nil {
		t.Fatal(err)
	}
	for name, shopper := range map[string]shop.Shopper{
		"another issuer":             s.logIn(rs, jwt.MapClaims{"iss": "https://other.example"}),
		"another audience":           s.logIn(rs, jwt.MapClaims{"aud": "another app"}),
		"an unpublished key":         s.logIn(newLoginKey(t, jwt.SigningMethodES256), nil),
		"another key's id":           s.signedWith(es.id, rs.method, rs.private, nil),
		"RS512":                      s.signedWith(rs.id, jwt.SigningMethodRS512, rs.private, nil),
		"PS256":                      s.signedWith(rs.id, jwt.SigningMethodPS256, rs.private, nil),
		"the public key as a secret": s.signedWith(rs.id, jwt.SigningMethodHS256, publicBytes, nil),
		"no signature":               s.signedWith(rs.id, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil),
	} {
		t.Run(name, func(t *testing.T) { shopper.Code(sale).Refused(t, shop.Unauthenticated) })
	}
}

func TestPublicKeysRotate(t *testing.T) {
	t.Parallel()
	s := startWithKeyServer(t, shop.Set("FLASHSALE_JWKS_REFRESH", "1s"), shop.Set("FLASHSALE_JWKS_ALGORITHMS", "ES256"))
	old, next, unwanted := newLoginKey(t, jwt.SigningMethodES256), newLoginKey(t, jwt.SigningMethodES256), newLoginKey(t, jwt.SigningMethodEdDSA)
	early, late := s.logIn(old, nil), s.logIn(next, nil)

	s.publish(old, unwanted)
	early.Orders(nil).OK(t)
	s.logIn(unwanted, nil).Orders(nil).Refused(t, shop.Unauthenticated)

	s.publish(old, next)
	late.Orders(nil).OK(t)
	early.Orders(nil).OK(t)

	s.publish(next)
	shop.Eventually(t, func() error {
		return shop.Want("the answer to a token of the removed key", early.Orders(nil).Problem.Code, shop.Unauthenticated)
	})
	late.Orders(nil).OK(t)
}
