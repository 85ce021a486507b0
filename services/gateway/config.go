package gateway

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/gateway/internal/admin"
	"example.com/flashsale/services/gateway/internal/defence"
	"example.com/flashsale/services/gateway/internal/limit"
	"example.com/flashsale/services/gateway/internal/login"
	"example.com/flashsale/services/gateway/internal/shopper"
	"example.com/flashsale/services/gateway/internal/storefront"
)

// Config is the gateway's settings.
type Config struct {
	Listen, AdminListen                  string
	JWTSecret, AdminToken, PaymentSecret settings.Secret

	corsOrigins    []string
	maxConnections int
	drainDelay     time.Duration
	login          login.Config
	limits         limit.Config
	challenge      defence.Config
	admin          admin.Config
	storefront     storefront.Config
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:8080", "the `address` of the shopper API and the storefront")
	flags.StringVar(&c.AdminListen, "admin-listen", "127.0.0.1:8081", "the `address` of the admin API and the console; keep it off the internet")
	c.JWTSecret.Flags(flags, "jwt-secret", "the HS256 secret of the shop's login; this or FLASHSALE_JWKS_URL is required")
	c.AdminToken.Flags(flags, "admin-token", `the bearer token of the admin API and the console; the log of admin actions calls its user "admin"`)
	c.PaymentSecret.Flags(flags, "payment-secret", "the whsec_… secret with which the shop signs payment notices; unset, they are refused")
	flags.StringSliceVar(&c.corsOrigins, "cors-origins", nil,
		"the `origins` whose pages may call the shopper API, such as https://shop.example,https://*.shop.example")
	flags.IntVar(&c.maxConnections, "max-connections", 20_000, "the most connections to the shopper port; more wait until one closes")
	flags.DurationVar(&c.drainDelay, "drain-delay", 0,
		"how long a stopping gateway goes on taking connections while it reports not ready; set it to the time that your load balancer needs to notice")
	c.login.Flags(flags)
	c.limits.Flags(flags)
	c.challenge.Flags(flags)
	c.admin.Flags(flags)
	c.storefront.Flags(flags)
}

// Validate names each setting that is wrong.
func (c *Config) Validate() error {
	admins := c.admins()
	_, badPaymentSecret := shopper.NewNoticeKeys(c.PaymentSecret)
	errs := []error{
		c.login.Validate(c.JWTSecret), admins.Validate(), badPaymentSecret, c.limits.Validate(), c.challenge.Validate(), c.storefront.Validate(),
	}
	for _, origin := range c.corsOrigins {
		if parsed, err := url.Parse(origin); origin != "*" && (err != nil || parsed.Host == "" || origin != parsed.Scheme+"://"+parsed.Host) {
			errs = append(errs, fmt.Errorf("FLASHSALE_CORS_ORIGINS: %q is not an origin such as https://shop.example, which has no path", origin))
		}
	}
	if c.maxConnections < 1 {
		errs = append(errs, errors.New("FLASHSALE_MAX_CONNECTIONS must be at least 1"))
	}
	if c.drainDelay < 0 {
		errs = append(errs, errors.New("FLASHSALE_DRAIN_DELAY must not be negative"))
	}
	return errors.Join(errs...)
}

func (c *Config) admins() admin.Config {
	admins := c.admin
	admins.Token = c.AdminToken
	return admins
}
