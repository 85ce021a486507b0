package limit

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

// The range of a rate that is not 0, in requests a second.
const (
	minRate = 0.001
	maxRate = 1_000_000
)

// Config holds the rates, in requests a second on each gateway. A rate of 0 is no limit.
type Config struct {
	Rate, PollRate, AddressRate float64
	Proxies                     Proxies
}

// Flags declares the settings.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.Float64Var(&c.Rate, "rate-limit", 10,
		"`requests` a second with which one shopper may change things, on each gateway; a burst may be twice that, and at least 10; 0 is no limit")
	flags.Float64Var(&c.PollRate, "poll-rate-limit", 10,
		"`requests` a second with which one shopper may read their entry, orders and addresses, as an allowance of its own; 0 is no limit")
	flags.Float64Var(&c.AddressRate, "address-rate-limit", 0,
		"`requests` a second from one IP address or IPv6 /64, not counting payment notices; 0 is no limit, as whole offices share an address")
	flags.Func("trusted-proxies", "the comma-separated addresses and `networks` of the proxies whose X-Forwarded-For is believed", c.Proxies.Set)
}

// Validate names the setting that is wrong.
func (c *Config) Validate() error {
	return errors.Join(checkRate("rate-limit", c.Rate), checkRate("poll-rate-limit", c.PollRate), checkRate("address-rate-limit", c.AddressRate))
}

func checkRate(flag string, rate float64) error {
	if rate == 0 || rate >= minRate && rate <= maxRate {
		return nil
	}
	return fmt.Errorf("%s must be from %g to %d requests a second, or 0 for no limit", settings.Variable(flag), minRate, maxRate)
}
