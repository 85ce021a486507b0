// Package limit holds the gateway's rate limits, per shopper and per address, in bounded memory.
package limit

import (
	"hash/maphash"
	"time"

	"example.com/flashsale/services/gateway/internal/slots"
)

const (
	// A key matters only until its allowance is full again, which takes a tenth of a second after one
	// request at the default rate. So a small table serves a crowd of millions, and when it does overflow
	// it forgets those who owe the least.
	tableSize = 1 << 17
	// A burst is two seconds' worth of requests, and at any rate enough for a whole purchase.
	burstSeconds = 2
	minBurst     = 10
)

// Limiter is a token bucket for each key, kept as one number: the time when it will be full again.
// A nil Limiter allows everything.
type Limiter struct {
	fullAt      *slots.Table[uint64, struct{}]
	seed        maphash.Seed
	epoch       time.Time
	cost, burst int64
}

// New makes a limiter, or nil for a rate of 0.
func New(perSecond float64) *Limiter {
	if perSecond == 0 {
		return nil
	}
	cost := int64(float64(time.Second) / perSecond)
	return &Limiter{
		fullAt: slots.New[uint64, struct{}](tableSize), seed: maphash.MakeSeed(), epoch: time.Now(),
		cost: cost, burst: max(int64(burstSeconds*time.Second), minBurst*cost),
	}
}

// Allow counts a request, unless it is over the limit.
func (l *Limiter) Allow(key string, now time.Time) (allowed bool) {
	if l == nil {
		return true
	}
	hash, at := maphash.String(l.seed, key), int64(now.Sub(l.epoch))
	l.fullAt.Update(hash, hash, func(slot *slots.Slot[uint64, struct{}]) {
		fullAt := max(slot.Until, at) + l.cost
		if allowed = fullAt-at <= l.burst; allowed {
			slot.Until = fullAt
		}
	})
	return allowed
}
