package money_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"example.com/flashsale/pkg/money"
)

func TestParseCountsMinorUnits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text     string
		currency money.Currency
		want     int64
	}{
		{"19.90", "CNY", 1990},
		{"19.9", "CNY", 1990},
		{"19.900", "CNY", 1990},
		{"20", "CNY", 2000},
		{"0.01", "EUR", 1},
		{"0", "EUR", 0},
		{"1500", "JPY", 1500},
		{"1500.00", "JPY", 1500},
		{"1.299", "KWD", 1299},
		{"9999999999999.99", "USD", money.MaxAmount},
	} {
		if got, err := money.Parse(c.text, c.currency); got != c.want || err != nil {
			t.Errorf("Parse(%q, %s) = %d, %v; want %d", c.text, c.currency, got, err, c.want)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for cause, texts := range map[string][]string{
		"not a decimal": {"", ".", "1.", ".5", "-1", "+1", " 1", "1e3", "1,00", "1.2.3", "NaN", "１"},
		"2 decimals":    {"1.299", "0.001"},
		"largest":       {"10000000000000", "99999999999999999999999"},
	} {
		for _, text := range texts {
			if _, err := money.Parse(text, "CNY"); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("Parse(%q) fails with %v, want it to say %q", text, err, cause)
			}
		}
	}
	if _, err := money.Parse("1", ""); err == nil {
		t.Error("an amount without a currency was accepted")
	}
}

func TestFormatWritesTheCurrencysDecimals(t *testing.T) {
	t.Parallel()
	for want, got := range map[string]string{
		"19.90":                 money.Format(1990, "CNY"),
		"0.00":                  money.Format(0, "CNY"),
		"-0.05":                 money.Format(-5, "EUR"),
		"1500":                  money.Format(1500, "JPY"),
		"0.120":                 money.Format(120, "KWD"),
		"-92233720368547758.08": money.Format(math.MinInt64, "USD"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestParseCurrency(t *testing.T) {
	t.Parallel()
	if got, err := money.ParseCurrency("eur"); got != "EUR" || err != nil {
		t.Errorf("eur gives %q, %v", got, err)
	}
	for _, code := range []string{"", "RMB", "EURO", "€"} {
		if _, err := money.ParseCurrency(code); err == nil {
			t.Errorf("%q was accepted", code)
		}
	}
}

// FuzzParse compares Parse with math/big's exact reading of the same text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"19.90", "19.9", "0", "007.50", "1.299", "1e3", "-1", "9999999999999.99", "10000000000000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for currency, unit := range map[money.Currency]int64{"JPY": 1, "CNY": 100, "KWD": 1000} {
			minor, err := money.Parse(text, currency)
			if err != nil {
				continue
			}
			if exact, ok := new(big.Rat).SetString(text); !ok || exact.Cmp(big.NewRat(minor, unit)) != 0 {
				t.Errorf("Parse(%q, %s) = %d, but the text means %v", text, currency, minor, exact)
			}
			if again, err := money.Parse(money.Format(minor, currency), currency); again != minor || err != nil {
				t.Errorf("%d %s reads back as %d, %v", minor, currency, again, err)
			}
		}
	})
}
