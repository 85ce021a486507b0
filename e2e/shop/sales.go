package shop

import (
	"testing"
	"time"

	"github.com/rs/xid"
)

// SaleOption changes a sale before it is created. Any func(*SaleFields) will do.
type SaleOption func(*SaleFields)

// Stock sets the number of units.
func Stock(units int) SaleOption { return func(f *SaleFields) { f.Stock = units } }

// Limit sets how many units one shopper may have.
func Limit(units int) SaleOption { return func(f *SaleFields) { f.Limit = units } }

// Price sets the price.
func Price(price string) SaleOption { return func(f *SaleFields) { f.Price = price } }

// SKU sets the goods.
func SKU(sku string) SaleOption { return func(f *SaleFields) { f.SKU = sku } }

// HoldSeconds sets how long a winner has to confirm.
func HoldSeconds(seconds int) SaleOption { return func(f *SaleFields) { f.HoldSeconds = seconds } }

// PaySeconds sets how long a confirmed order waits for its payment.
func PaySeconds(seconds int) SaleOption { return func(f *SaleFields) { f.PaySeconds = seconds } }

// AutoCheckout makes a win an unpaid order at once.
func AutoCheckout() SaleOption { return func(f *SaleFields) { f.Checkout = "auto" } }

// StartsIn sets the start, counted from now.
func StartsIn(d time.Duration) SaleOption { return func(f *SaleFields) { f.StartsAt = fromNow(d) } }

// EndsIn sets the end, counted from now.
func EndsIn(d time.Duration) SaleOption { return func(f *SaleFields) { f.EndsAt = fromNow(d) } }

// DrawIn sets the time of the draw, counted from now.
func DrawIn(d time.Duration) SaleOption { return func(f *SaleFields) { f.DrawAt = fromNow(d) } }

func fromNow(d time.Duration) time.Time { return time.Now().Add(d).UTC().Truncate(time.Millisecond) }

// NewSale describes 10 units of a new SKU at 9.90, on sale since a minute ago. Its window and its
// deadlines outlast any test.
func NewSale(options ...SaleOption) SaleFields {
	fields := SaleFields{
		SKU: "sku-" + xid.New().String(), Title: "Cast-iron kettle", Price: "9.90", Stock: 10,
		StartsAt: fromNow(-time.Minute), EndsAt: fromNow(6 * time.Hour), HoldSeconds: 3600, PaySeconds: 3600,
	}
	for _, option := range options {
		option(&fields)
	}
	return fields
}

// OpenSale creates and publishes a NewSale, and waits until every running gateway shows it.
func (s *Shop) OpenSale(t testing.TB, options ...SaleOption) Sale {
	t.Helper()
	draft := s.Admin.CreateSale(NewSale(options...)).OK(t)
	sale := s.Admin.Publish(draft.ID).OK(t)
	s.AwaitSale(t, sale, func(Sale) error { return nil })
	return sale
}

// AwaitSale waits until the sale passes check in the catalogue of every running gateway.
func (s *Shop) AwaitSale(t testing.TB, sale Sale, check func(Sale) error) {
	t.Helper()
	for n, gateway := range s.Nodes(Gateway) {
		if !gateway.Running() {
			continue
		}
		Eventually(t, func() error {
			shown, err := s.Visitor().With(Via(n)).Sale(sale.ID).Result()
			if err != nil {
				return err
			}
			return check(shown)
		})
	}
}

// AwaitAvailable waits until every running gateway shows so many units, and sold_out only for none.
func (s *Shop) AwaitAvailable(t testing.TB, sale Sale, units int) {
	t.Helper()
	s.AwaitSale(t, sale, func(shown Sale) error {
		if units > 0 && shown.State == SoldOut {
			return Want("the sale's state", shown.State, SaleOpen)
		}
		return Want("available", shown.Available, units)
	})
}

// AwaitLedger waits until the sale's ledger is want.
func (s *Shop) AwaitLedger(t testing.TB, sale Sale, want Ledger) {
	t.Helper()
	Eventually(t, func() error { return Want("the ledger", s.Admin.Ledger(sale.ID).OK(t), want) })
}
