package login

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// Config says which tokens are logins, beside the HS256 secret.
type Config struct {
	JWKSURL          string
	JWKSRefresh      time.Duration
	Algorithms       []string
	Issuer, Audience string
}

func publicKeyAlgorithms() []string {
	return []string{jwt.SigningMethodRS256.Alg(), jwt.SigningMethodES256.Alg(), jwt.SigningMethodEdDSA.Alg()}
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.JWKSURL, "jwks-url", "", "the `URL` of the public keys of the shop's login; this or FLASHSALE_JWT_SECRET is required")
	flags.DurationVar(&c.JWKSRefresh, "jwks-refresh", time.Minute,
		"how often the keys at FLASHSALE_JWKS_URL are read, and so how long a removed key lasts; a new key id is looked up at once")
	flags.StringSliceVar(&c.Algorithms, "jwks-algorithms", publicKeyAlgorithms(), "the `algorithms` that are accepted with the keys at FLASHSALE_JWKS_URL")
	flags.StringVar(&c.Issuer, "jwt-issuer", "", "the iss that a shopper's token must have; unset, it is not checked")
	flags.StringVar(&c.Audience, "jwt-audience", "", "an aud that a shopper's token must have; unset, it is not checked")
}

// Validate names the setting that is wrong.
func (c *Config) Validate(secret settings.Secret) error {
	if !secret.IsSet() && c.JWKSURL == "" {
		return fmt.Errorf("FLASHSALE_JWT_SECRET or FLASHSALE_JWKS_URL is required: the shop login's HS256 secret of at least %d bytes, or its public keys",
			settings.MinSecretBytes)
	}
	if secret.IsSet() {
		if err := secret.Validate(); err != nil {
			return err
		}
	}
	if c.JWKSURL == "" {
		return nil
	}
	if c.JWKSRefresh < fetchGap {
		return fmt.Errorf("FLASHSALE_JWKS_REFRESH must be at least %v", fetchGap)
	}
	unknown := func(name string) bool { return !slices.Contains(publicKeyAlgorithms(), name) }
	if len(c.Algorithms) == 0 || slices.ContainsFunc(c.Algorithms, unknown) {
		return errors.New("FLASHSALE_JWKS_ALGORITHMS must list one or more of RS256, ES256 and EdDSA")
	}
	return httpio.CheckURL("jwks-url", c.JWKSURL)
}
