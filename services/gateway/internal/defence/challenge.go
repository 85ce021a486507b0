package defence

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	challengeTimeout     = 3 * time.Second
	challengeConnections = 512
)

// Config names a service that speaks siteverify, as Turnstile, hCaptcha and reCAPTCHA do.
type Config struct {
	URL, Secret string
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.URL, "challenge-url", "",
		"the siteverify `URL` of Turnstile, hCaptcha or reCAPTCHA; unset, a sale that asks for a challenge gives no codes")
	flags.StringVar(&c.Secret, "challenge-secret", "", "the secret key that the challenge service issued")
}

// Validate names the setting that is wrong.
func (c *Config) Validate() error {
	if (c.URL == "") != (c.Secret == "") {
		return errors.New("FLASHSALE_CHALLENGE_URL and FLASHSALE_CHALLENGE_SECRET must be set together")
	}
	if c.URL == "" {
		return nil
	}
	return httpio.CheckURL("challenge-url", c.URL)
}

// Challenge verifies the tokens that a challenge widget gives to shoppers.
type Challenge struct {
	config Config
	client *http.Client
}

// NewChallenge makes a verifier. Its owner calls Close.
func NewChallenge(config Config) *Challenge {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost, transport.MaxIdleConns = challengeConnections, challengeConnections, 0
	return &Challenge{config, &http.Client{
		Transport: transport,
		Timeout:   challengeTimeout,
		// The secret is in the body, and goes to no other address than the configured one.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close drops the connections to the service.
func (c *Challenge) Close() { c.client.CloseIdleConnections() }

// Verify is nil only when the service has said yes. Its no is not_eligible, and all else reads as busy.
func (c *Challenge) Verify(ctx context.Context, token string) error {
	if c.config.URL == "" {
		return errors.New("a sale asks for a challenge, but FLASHSALE_CHALLENGE_URL is not set")
	}
	if token == "" {
		return problem.New(pb.Code_CODE_NOT_ELIGIBLE, "this sale has a challenge; send the widget's token as challenge")
	}
	form := url.Values{"secret": {c.config.Secret}, "response": {token}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.URL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	var verdict struct {
		Success *bool    `json:"success"`
		Errors  []string `json:"error-codes"`
	}
	if err := httpio.Fetch(c.client, request, &verdict); err != nil {
		return fmt.Errorf("verify a challenge: %w", err)
	}
	if verdict.Success == nil {
		return errors.New("verify a challenge: the answer has no success field")
	}
	if *verdict.Success {
		return nil
	}
	for _, code := range verdict.Errors {
		// These are the shop's fault or the service's, and no shopper can mend them.
		if strings.Contains(code, "secret") || code == "internal-error" {
			return fmt.Errorf("verify a challenge: the service answered %.80q", code)
		}
	}
	return problem.New(pb.Code_CODE_NOT_ELIGIBLE, "the challenge was not passed, or its token was used before; solve it again")
}
