// Package pb is the contract between the services: the generated messages and clients, and the few
// constants and derivations on which both ends of a call must agree.
package pb

import (
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Limits on a sale and its orders.
const (
	// MaxBatch is the most items in one batched call.
	MaxBatch = 1000
	// MaxStock is the highest unit number of a sale.
	MaxStock = 100_000_000
	// MaxLimit is the most units in one order.
	MaxLimit = 1000
	// MaxWins is how often a shopper can win in one sale, so that nobody holds a unit forever by
	// letting each hold lapse.
	MaxWins = 2
	// MaxOrderVersion is the highest version that Redis's status record has room for.
	MaxOrderVersion = 99_999
	// MaxUserIDBytes is the longest name of a shopper.
	MaxUserIDBytes = 128
)

// The life of a sale outside its window.
const (
	// LoadLead is how long before its start a sale is loaded into Redis.
	LoadLead = 48 * time.Hour
	// CheckTail is how long after its end the scheduler goes on having a sale checked.
	CheckTail = 5 * time.Minute
	// GateKeep is how long after its end a sale stays in Redis. Statuses then come from SQL.
	GateKeep = 24 * time.Hour
	// CatalogueKeep is how long after its end, or its last change if that is later, a sale stays in
	// the shopper API.
	CatalogueKeep = 30 * 24 * time.Hour
)

const orderIDPrefix = "o"

// OrderID is the id of the order that an entry wins. Because it follows from the entry's id, which is
// an xid, a redelivered entry finds its own order, and orders sort by their second of admission.
func OrderID(entryID string) string { return orderIDPrefix + entryID }

// EntryID is the inverse of OrderID.
func EntryID(orderID string) string { return strings.TrimPrefix(orderID, orderIDPrefix) }

// Fingerprint stands for a shopper in the holder filter and in flag messages. A collision costs one
// needless look in Redis.
func Fingerprint(userID string) uint32 { return uint32(xxhash.Sum64String(userID)) }

// OfOrder reports whether an order can be in this state, where the others are those of an entry.
func (x State) OfOrder() bool { return x >= State_STATE_HELD && x <= State_STATE_REFUNDED }

// Live reports whether an order in this state has its units.
func (x State) Live() bool {
	return x == State_STATE_HELD || x == State_STATE_UNPAID || x == State_STATE_PAID
}

// Terms picks out what selling depends on.
func (x *Sale) Terms() *Terms {
	return &Terms{
		SaleId: x.Id, Version: x.Version, Sku: x.Sku, Title: x.Title, Price: x.Price, Currency: x.Currency,
		BaseStock: x.BaseStock, Limit: x.Limit, StartsAtMs: x.StartsAtMs, EndsAtMs: x.EndsAtMs,
		HoldSeconds: x.HoldSeconds, PaySeconds: x.PaySeconds, Checkout: x.Checkout, DrawAtMs: x.DrawAtMs,
		Paused: x.Paused,
	}
}

// Refusal says why the sale admits nobody at that time, or is unspecified while it is open.
func (x *Terms) Refusal(nowMs int64) Code {
	switch {
	case nowMs >= x.EndsAtMs:
		return Code_CODE_ENDED
	case nowMs < x.StartsAtMs:
		return Code_CODE_NOT_STARTED
	case x.Paused:
		return Code_CODE_PAUSED
	}
	return Code_CODE_UNSPECIFIED
}

// InGate reports whether the sale belongs in Redis at that time.
func (x *Terms) InGate(nowMs int64) bool {
	return nowMs >= x.StartsAtMs-LoadLead.Milliseconds() && nowMs < x.EndsAtMs+GateKeep.Milliseconds()
}

// Stock is the stock of a sale with this shift, which may be nil.
func (x *Shift) Stock(baseStock int64) int64 { return baseStock + x.GetAdded() - x.GetRetired() }
