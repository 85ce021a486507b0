package rules

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Describe says what an edit changed, for the log and the import's preview: "price: 9.90 → 99.00".
func Describe(before, after *pb.Sale, zone *time.Location) string {
	var changes []string
	old := spell(before, zone)
	for i, field := range spell(after, zone) {
		if field.value != old[i].value {
			changes = append(changes, fmt.Sprintf("%s: %s → %s", field.name, brief(old[i].value), brief(field.value)))
		}
	}
	return strings.Join(changes, "; ")
}

// Outline says in one line which sale this is.
func Outline(sale *pb.Sale, zone *time.Location) string {
	return fmt.Sprintf("%s, %d at %s %s, from %s", sale.Sku, sale.Stock,
		money.Format(sale.Price, money.Currency(sale.Currency)), sale.Currency, Time(sale.StartsAtMs, zone))
}

// Time shows a time in the shop's zone, with its offset.
func Time(ms int64, zone *time.Location) string {
	if ms == 0 {
		return ""
	}
	return time.UnixMilli(ms).In(zone).Format(time.RFC3339Nano)
}

type spelled struct{ name, value string }

func spell(sale *pb.Sale, zone *time.Location) []spelled {
	amount := func(minor int64) string {
		if minor == 0 {
			return ""
		}
		return money.Format(minor, money.Currency(sale.Currency))
	}
	attributes := make([]string, len(sale.Attributes))
	for i, attribute := range sale.Attributes {
		attributes[i] = attribute.GetName() + "=" + attribute.GetValue()
	}
	eligibility := ""
	if rule := sale.Eligibility; rule != nil {
		eligibility = rule.Claim + "=" + strings.Join(rule.Values, ",")
	}
	return []spelled{
		{"sku", sale.Sku},
		{"title", sale.Title},
		{"description", sale.Description},
		{"image_url", sale.ImageUrl},
		{"attributes", strings.Join(attributes, ", ")},
		{"price", amount(sale.Price)},
		{"list_price", amount(sale.ListPrice)},
		{"currency", sale.Currency},
		{"stock", strconv.FormatInt(sale.Stock, 10)},
		{"limit", strconv.Itoa(int(sale.Limit))},
		{"starts_at", Time(sale.StartsAtMs, zone)},
		{"ends_at", Time(sale.EndsAtMs, zone)},
		{"hold_seconds", strconv.Itoa(int(sale.HoldSeconds))},
		{"pay_seconds", strconv.Itoa(int(sale.PaySeconds))},
		{"checkout", pb.Checkouts.Name(sale.Checkout)},
		{"draw_at", Time(sale.DrawAtMs, zone)},
		{"eligibility", eligibility},
		{"challenge", strconv.FormatBool(sale.Challenge)},
		{"published", strconv.FormatBool(sale.Published)},
		{"paused", strconv.FormatBool(sale.Paused)},
	}
}

func brief(value string) string {
	const longest = 80
	if value == "" {
		return "none"
	}
	if runes := []rune(value); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return value
}
