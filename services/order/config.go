package order

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/order/internal/webhook"
)

const (
	defaultEventRetention = 30 * 24 * time.Hour
	// minEventRetention lets webhook retries outlast a long weekend.
	minEventRetention = 4 * 24 * time.Hour
	maxReceivers      = 16
)

// Config is the order service's settings.
type Config struct {
	WebhookURLs    []string
	WebhookSecret  settings.Secret
	EventRetention time.Duration
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&c.WebhookURLs, "webhook-urls", nil, "the http or https URLs, separated by commas, to which every order event is posted")
	c.WebhookSecret.Flags(flags, "webhook-secret", "the whsec_… secret that signs webhooks; required with FLASHSALE_WEBHOOK_URLS")
	flags.DurationVar(&c.EventRetention, "event-retention", defaultEventRetention,
		"how long an order event stays in the feed, and is tried again for a webhook receiver that fails; at least 96h")
}

// Validate names the variable that is wrong.
func (c *Config) Validate() error {
	if c.retention() < minEventRetention {
		return fmt.Errorf("FLASHSALE_EVENT_RETENTION must be at least %.0fh", minEventRetention.Hours())
	}
	_, _, err := c.webhooks()
	return err
}

func (c *Config) retention() time.Duration { return cmp.Or(c.EventRetention, defaultEventRetention) }

// webhooks never quotes a URL that it refuses, as one may hold a password.
func (c *Config) webhooks() (urls []*url.URL, keys webhook.Keys, err error) {
	if len(c.WebhookURLs) == 0 {
		return nil, nil, nil
	}
	if len(c.WebhookURLs) > maxReceivers {
		return nil, nil, fmt.Errorf("FLASHSALE_WEBHOOK_URLS may name at most %d receivers", maxReceivers)
	}
	for i, text := range c.WebhookURLs {
		target, err := url.Parse(strings.TrimSpace(text))
		if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
			return nil, nil, fmt.Errorf("FLASHSALE_WEBHOOK_URLS: number %d is not an http or https URL", i+1)
		}
		if slices.ContainsFunc(urls, func(other *url.URL) bool { return other.String() == target.String() }) {
			return nil, nil, fmt.Errorf("FLASHSALE_WEBHOOK_URLS: number %d is there twice", i+1)
		}
		urls = append(urls, target)
	}

	keys, err = c.WebhookSecret.WebhookKeys()
	return urls, keys, err
}
