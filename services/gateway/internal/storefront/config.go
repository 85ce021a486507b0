package storefront

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

// Config is how the storefront fits into a shop.
type Config struct {
	ShopName         string
	LoginURL         string
	PaymentURL       string
	ChallengeWidget  string
	ChallengeSiteKey string
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.ShopName, "shop-name", "", "the name in the storefront's header")
	flags.StringVar(&c.LoginURL, "login-url", "",
		"the shop's login page; the storefront adds ?return_to=URL, and the page sends the shopper to URL#token=JWT")
	flags.StringVar(&c.PaymentURL, "payment-url", "",
		"the shop's payment page; the storefront adds ?order_id=ID&return_to=URL")
	flags.StringVar(&c.ChallengeWidget, "challenge-widget", "",
		"the widget that the storefront shows for a sale with a challenge: turnstile, hcaptcha or recaptcha")
	flags.StringVar(&c.ChallengeSiteKey, "challenge-site-key", "", "the public site key of the challenge widget")
}

// Validate names the variables that are wrong.
func (c *Config) Validate() error {
	return errors.Join(checkPage("login-url", c.LoginURL), checkPage("payment-url", c.PaymentURL), c.checkChallenge())
}

// checkPage refuses what is not a place to send a shopper, such as a javascript: URL.
func checkPage(flag, page string) error {
	if page == "" {
		return nil
	}
	parsed, err := url.Parse(page)
	if err != nil {
		return fmt.Errorf("%s: %w", settings.Variable(flag), err)
	}
	onTheWeb := (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Host != ""
	onThisHost := strings.HasPrefix(page, "/") && !strings.HasPrefix(page, "//")
	if !onTheWeb && !onThisHost {
		return fmt.Errorf("%s must be an http or https URL, or a path that starts with one slash", settings.Variable(flag))
	}
	return nil
}

func (c *Config) checkChallenge() error {
	name, key := settings.Variable("challenge-widget"), settings.Variable("challenge-site-key")
	if (c.ChallengeWidget == "") != (c.ChallengeSiteKey == "") {
		return fmt.Errorf("%s and %s must be set together", name, key)
	}
	if c.ChallengeWidget != "" && c.widget().Script == "" {
		return fmt.Errorf("%s is %q; it must be turnstile, hcaptcha or recaptcha", name, c.ChallengeWidget)
	}
	return nil
}
