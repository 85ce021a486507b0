// Package money converts between the decimal strings of the API and amounts.
//
// An amount is an int64 count of a currency's minor units (cents, fen), kept
// beside its Currency. No float is involved at any step.
package money

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bojanz/currency"
)

const (
	// MaxAmount is the largest amount that Parse accepts, in minor units.
	// A thousand times it still fits an int64.
	MaxAmount int64 = 999_999_999_999_999

	// MaxPrice is the largest price of one unit, in minor units. The total of
	// a thousand units is within MaxAmount, so every order can be paid.
	MaxPrice = MaxAmount / 1000

	// maxTextBytes leaves room for leading and trailing zeros.
	maxTextBytes = 40
)

// Currency is an ISO 4217 code in upper case, such as "CNY".
type Currency string

// ParseCurrency accepts an ISO 4217 code in either letter case.
func ParseCurrency(code string) (Currency, error) {
	upper := strings.ToUpper(code)
	if _, known := currency.GetDigits(upper); !known {
		return "", fmt.Errorf("%.16q is not an ISO 4217 currency code such as CNY, EUR or USD", code)
	}
	return Currency(upper), nil
}

// Digits is the number of decimals that the currency has: 2 for CNY, 0 for
// JPY, 3 for KWD. It is 0 for a code that ParseCurrency would refuse.
func (c Currency) Digits() int {
	digits, _ := currency.GetDigits(string(c))
	return int(digits)
}

// Parse reads a plain decimal such as "19.90", "19.9" or "20" as minor units.
// It refuses signs, spaces, exponents and grouping, and it never rounds.
func Parse(text string, c Currency) (int64, error) {
	digits, known := currency.GetDigits(string(c))
	if !known {
		return 0, fmt.Errorf("%.16q is not an ISO 4217 currency code", string(c))
	}
	whole, fraction, hasPoint := strings.Cut(text, ".")
	if len(text) > maxTextBytes || !isDigits(whole) || hasPoint && !isDigits(fraction) {
		return 0, fmt.Errorf("%.40q is not a decimal amount such as \"19.90\"", text)
	}
	fraction = strings.TrimRight(fraction, "0")
	if len(fraction) > int(digits) {
		return 0, fmt.Errorf("%q has more than the %d decimals of %s", text, digits, c)
	}

	var minor int64
	for i := range len(whole) + int(digits) {
		minor *= 10
		if i < len(whole) {
			minor += int64(whole[i] - '0')
		} else if place := i - len(whole); place < len(fraction) {
			minor += int64(fraction[place] - '0')
		}
		if minor > MaxAmount {
			return 0, fmt.Errorf("%q is above the largest amount, %s", text, Format(MaxAmount, c))
		}
	}
	return minor, nil
}

// Format writes an amount with exactly the currency's decimals, such as "19.90".
func Format(minor int64, c Currency) string {
	digits := c.Digits()
	text := strconv.FormatInt(minor, 10)
	if digits == 0 {
		return text
	}
	sign := ""
	if minor < 0 {
		sign, text = "-", text[1:]
	}
	if len(text) <= digits {
		text = strings.Repeat("0", digits+1-len(text)) + text
	}
	point := len(text) - digits
	return sign + text[:point] + "." + text[point:]
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
