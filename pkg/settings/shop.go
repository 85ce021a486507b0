package settings

import (
	"time"
	_ "time/tzdata" // the binary needs no zone files on its host

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/money"
)

// Shop is how the shop reads times and prices.
type Shop struct {
	Zone     *time.Location
	Currency money.Currency
}

// Flags declares the settings and sets their defaults.
func (s *Shop) Flags(flags *pflag.FlagSet) {
	s.Zone, s.Currency = time.UTC, "CNY"
	flags.Func("timezone", "the `zone` of times typed without an offset, such as Asia/Shanghai", func(name string) (err error) {
		s.Zone, err = time.LoadLocation(name)
		return err
	})
	flags.Func("currency", "the ISO 4217 `code` of new sales' currency", func(code string) (err error) {
		s.Currency, err = money.ParseCurrency(code)
		return err
	})
	flags.Lookup("timezone").DefValue = s.Zone.String()
	flags.Lookup("currency").DefValue = string(s.Currency)
}
