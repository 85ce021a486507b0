// Package login tells who a shopper is from the token that the shop's own login gave them.
package login

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	// leeway allows for a login server whose clock is a little off.
	leeway        = 10 * time.Second
	maxTokenBytes = 16 << 10
	scheme        = "Bearer "
)

// Shopper is someone whose token was verified.
type Shopper struct {
	ID    string
	token string
}

// Claims reads the token's claims. Few requests need them, so they are not kept.
func (s Shopper) Claims() jwt.MapClaims {
	claims := jwt.MapClaims{}
	// These bytes were parsed when they were verified, so this cannot fail.
	_, _, _ = jwt.NewParser(jwt.WithJSONNumber()).ParseUnverified(s.token, claims)
	return claims
}

// Verifier checks tokens, and remembers the good ones.
type Verifier struct {
	parser   *jwt.Parser
	secrets  jwt.VerificationKeySet
	jwks     *jwks // nil without FLASHSALE_JWKS_URL
	verified tokenCache
}

// New makes a verifier. It fetches nothing.
func New(config Config, secret settings.Secret) *Verifier {
	v := &Verifier{verified: newTokenCache()}
	var algorithms []string
	if config.JWKSURL != "" {
		v.jwks = newJWKS(config.JWKSURL, config.JWKSRefresh)
		algorithms = append(algorithms, config.Algorithms...)
	}
	if secret.IsSet() {
		algorithms = append(algorithms, jwt.SigningMethodHS256.Alg())
		for _, value := range secret.Values() {
			v.secrets.Keys = append(v.secrets.Keys, []byte(value))
		}
	}
	options := []jwt.ParserOption{
		jwt.WithValidMethods(algorithms), jwt.WithExpirationRequired(), jwt.WithLeeway(leeway), jwt.WithIssuer(config.Issuer),
	}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}
	v.parser = jwt.NewParser(options...)
	return v
}

// Run keeps the public keys current until ctx ends.
func (v *Verifier) Run(ctx context.Context, log *slog.Logger) {
	if v.jwks != nil {
		v.jwks.run(ctx, log)
	}
}

// Verify finds the shopper in an Authorization header.
func (v *Verifier) Verify(ctx context.Context, authorization string, now time.Time) (Shopper, error) {
	if len(authorization) <= len(scheme) || len(authorization) > maxTokenBytes || !strings.EqualFold(authorization[:len(scheme)], scheme) {
		return Shopper{}, httpio.Refusal(pb.Code_CODE_UNAUTHENTICATED)
	}
	shopper := Shopper{token: authorization[len(scheme):]}
	// The epoch is read before the keys, so a token that races with its key's removal is filed under the old one.
	key := newTokenKey(shopper.token, v.jwks.epoch())
	id, known := v.verified.get(key, now)
	switch {
	case !known:
		var expires time.Time
		var err error
		if id, expires, err = v.check(ctx, shopper.token); err != nil {
			return Shopper{}, err
		}
		v.verified.put(key, id, now, expires.Add(leeway))
	case id == "":
		id, _ = shopper.Claims().GetSubject()
	}
	shopper.ID = id
	return shopper, nil
}

func (v *Verifier) check(ctx context.Context, token string) (id string, expires time.Time, err error) {
	claims := jwt.MapClaims{}
	_, err = v.parser.ParseWithClaims(token, claims, func(token *jwt.Token) (any, error) {
		// The secrets serve HS256 alone and the public keys never do, so no public key can pass for a secret.
		if token.Method == jwt.SigningMethodHS256 {
			return v.secrets, nil
		}
		return v.jwks.key(ctx, token)
	})
	if err != nil {
		return "", expires, explain(err)
	}
	id, _ = claims.GetSubject()
	// JSON decoding turns every invalid byte into RuneError, which would make one shopper of several.
	if id == "" || len(id) > pb.MaxUserIDBytes || strings.ContainsRune(id, utf8.RuneError) {
		return "", expires, problem.New(pb.Code_CODE_UNAUTHENTICATED, "the token's sub must be a string of 1 to %d bytes", pb.MaxUserIDBytes)
	}
	exp, _ := claims.GetExpirationTime() // the parser required it
	return id, exp.Time, nil
}

// explain words a refusal without quoting any part of the token.
func explain(err error) error {
	if busy, ok := errors.AsType[*problem.Error](err); ok {
		return busy
	}
	reason := "is not signed by a known key with an accepted algorithm"
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		reason = "is not a JWT"
	case errors.Is(err, jwt.ErrTokenExpired):
		reason = "has expired"
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		reason = "is not valid yet"
	case errors.Is(err, jwt.ErrTokenInvalidClaims):
		reason = "needs an exp, and the configured issuer and audience"
	}
	return problem.New(pb.Code_CODE_UNAUTHENTICATED, "the token %s", reason)
}
