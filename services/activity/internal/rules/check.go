// Package rules says what a valid sale is, and which changes a sale allows.
// The API and the import both ask here, so they cannot disagree.
package rules

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Limits on a sale's fields. Lengths are in characters.
const (
	MaxSKU            = 64
	MaxTitle          = 200
	MaxDescription    = 5000
	MaxImageURL       = 2000
	MaxAttributes     = 50
	MaxAttributeName  = 64
	MaxAttributeValue = 500
	MaxClaim          = 200
	MaxClaimValues    = 100
	MaxWaitSeconds    = int32(30 * 24 * time.Hour / time.Second)

	lastTimeMs = 253_370_764_800_000 // the start of the year 9999
)

// The values of the fields that a new sale leaves zero.
const (
	DefaultLimit       = 1
	DefaultHoldSeconds = 300
	DefaultPaySeconds  = 900
)

// Fault is what is wrong with one field, which has its name in the API.
type Fault struct {
	Field   string
	Message string
}

// Faults is all that is wrong with a sale.
type Faults []Fault

func (f Faults) String() string {
	messages := make([]string, len(f))
	for i, fault := range f {
		messages[i] = fault.Message
	}
	return strings.Join(messages, "; ")
}

// Without leaves out the faults of some fields.
func (f Faults) Without(fields ...string) Faults {
	return slices.DeleteFunc(f, func(fault Fault) bool { return slices.Contains(fields, fault.Field) })
}

// add records a fault. The message goes on from the field's name.
func (f *Faults) add(field, format string, args ...any) {
	*f = append(*f, Fault{Field: field, Message: field + " " + fmt.Sprintf(format, args...)})
}

// FillDefaults sets the optional fields that are zero.
func FillDefaults(sale *pb.Sale, currency money.Currency) {
	sale.Currency = cmp.Or(strings.ToUpper(sale.Currency), string(currency))
	sale.Limit = cmp.Or(sale.Limit, DefaultLimit)
	sale.HoldSeconds = cmp.Or(sale.HoldSeconds, DefaultHoldSeconds)
	sale.PaySeconds = cmp.Or(sale.PaySeconds, DefaultPaySeconds)
	sale.Checkout = cmp.Or(sale.Checkout, pb.Checkout_CHECKOUT_CONFIRM)
}

// Check lists the faults of a new sale. A field that is missing gets one fault,
// and none from the rules that compare it with another.
func Check(sale *pb.Sale) Faults {
	var f Faults
	f.requiredText("sku", sale.Sku, MaxSKU)
	f.requiredText("title", sale.Title, MaxTitle)
	f.text("description", strings.Map(spaceForBreak, sale.Description), MaxDescription)
	f.imageURL(sale.ImageUrl)
	f.attributes(sale.Attributes)
	f.prices(sale)
	f.count("stock", sale.Stock, pb.MaxStock)
	f.count("limit", int64(sale.Limit), pb.MaxLimit)
	f.window(sale)
	f.count("hold_seconds", int64(sale.HoldSeconds), int64(MaxWaitSeconds))
	f.count("pay_seconds", int64(sale.PaySeconds), int64(MaxWaitSeconds))
	if pb.Checkouts.Name(sale.Checkout) == "" {
		f.add("checkout", "must be one of %s", strings.Join(pb.Checkouts.All(), ", "))
	}
	f.eligibility(sale.Eligibility)
	return f
}

func (f *Faults) requiredText(field, text string, maxLength int) {
	if strings.TrimSpace(text) == "" {
		f.add(field, "is required")
		return
	}
	f.text(field, text, maxLength)
}

func (f *Faults) text(field, text string, maxLength int) {
	if length := utf8.RuneCountInString(text); length > maxLength {
		f.add(field, "has %d characters, and the limit is %d", length, maxLength)
	} else if at := strings.IndexFunc(text, unicode.IsControl); at >= 0 {
		control, _ := utf8.DecodeRuneInString(text[at:])
		f.add(field, "contains the control character %U; remove it", control)
	}
}

func (f *Faults) count(field string, n, highest int64) {
	if n < 1 || n > highest {
		f.add(field, "must be from 1 to %d", highest)
	}
}

// imageURL allows only what a browser fetches as a picture: javascript: and data: never reach a page.
func (f *Faults) imageURL(text string) {
	if text == "" {
		return
	}
	address, err := url.Parse(text)
	onWeb := err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
	onSite := err == nil && text[0] == '/' && !strings.HasPrefix(text, "//") && !strings.Contains(text, `\`)
	if !onWeb && !onSite {
		f.add("image_url", "must begin with https://, http:// or a single /")
		return
	}
	f.text("image_url", text, MaxImageURL)
}

func (f *Faults) attributes(attributes []*pb.Attribute) {
	if len(attributes) > MaxAttributes {
		f.add("attributes", "are %d, and the limit is %d", len(attributes), MaxAttributes)
		return
	}
	for _, attribute := range attributes {
		before := len(*f)
		if f.requiredText("attribute name", attribute.GetName(), MaxAttributeName); len(*f) == before {
			f.text(AttributeField(attribute.GetName()), attribute.GetValue(), MaxAttributeValue)
		}
	}
}

// AttributeField names an attribute in a Fault, as a column's header does.
func AttributeField(name string) string { return "attribute: " + name }

func (f *Faults) prices(sale *pb.Sale) {
	currency, err := money.ParseCurrency(sale.Currency)
	if err != nil {
		f.add("currency", "%v", err)
		return
	}
	switch {
	case sale.Price <= 0:
		f.add("price", "must be above zero")
	case sale.Price > money.MaxPrice:
		f.add("price", "must be at most %s", money.Format(money.MaxPrice, currency))
	case sale.ListPrice > 0 && sale.Price > sale.ListPrice:
		f.add("price", "%s is above the list price %s; are the two swapped?",
			money.Format(sale.Price, currency), money.Format(sale.ListPrice, currency))
	}
	if sale.ListPrice < 0 || sale.ListPrice > money.MaxPrice {
		f.add("list_price", "must be above zero and at most %s", money.Format(money.MaxPrice, currency))
	}
}

func (f *Faults) window(sale *pb.Sale) {
	before := len(*f)
	f.time("starts_at", sale.StartsAtMs)
	f.time("ends_at", sale.EndsAtMs)
	switch {
	case len(*f) > before:
	case sale.EndsAtMs <= sale.StartsAtMs:
		f.add("ends_at", "must be after starts_at")
	case sale.DrawAtMs != 0 && (sale.DrawAtMs < sale.StartsAtMs || sale.DrawAtMs >= sale.EndsAtMs):
		f.add("draw_at", "must be within the window: from starts_at, and before ends_at")
	}
}

func (f *Faults) time(field string, ms int64) {
	if ms == 0 {
		f.add(field, "is required")
	} else if ms < 0 || ms >= lastTimeMs {
		f.add(field, "must be in the years 1970 to 9998")
	}
}

func (f *Faults) eligibility(rule *pb.Eligibility) {
	if rule == nil {
		return
	}
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if blank(rule.Claim) || len(rule.Values) == 0 || len(rule.Values) > MaxClaimValues || slices.ContainsFunc(rule.Values, blank) {
		f.add("eligibility", "needs a claim and 1 to %d values, none of them empty", MaxClaimValues)
		return
	}
	for _, text := range append([]string{rule.Claim}, rule.Values...) {
		f.text("eligibility", text, MaxClaim)
	}
}

// spaceForBreak lets a text of several lines pass the check for control characters.
func spaceForBreak(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}
