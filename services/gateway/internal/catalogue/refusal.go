package catalogue

import (
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Wish is what a shopper asks of a sale.
type Wish bool

const (
	// Units are refused while the sale is sold out.
	Units Wish = true
	// Admission is a code or a place in the line, which are given even then.
	Admission Wish = false
)

// Refusal gives the reason to turn a shopper away without asking the seckill service. It is unspecified
// whenever this node cannot be sure, above all that the shopper holds nothing. It never waits.
func (c *Catalogue) Refusal(sale *Sale, userID string, wish Wish, now time.Time) pb.Code {
	seen, nowMs := sale.view.Load(), now.UnixMilli()
	if !seen.terms.InGate(nowMs) {
		return pb.Code_CODE_UNSPECIFIED
	}
	c.freshen(sale, seen, now)
	flag := seen.flag
	if !flag.GetLoaded() || now.Sub(seen.readAt) > trustAge || flag.TermsVersion > seen.terms.Version {
		return pb.Code_CODE_UNSPECIFIED
	}

	refusal := seen.terms.Refusal(nowMs)
	// An entry before a draw takes no units, so none need be free.
	if refusal == pb.Code_CODE_UNSPECIFIED && wish == Units && flag.Available == 0 && nowMs >= seen.terms.DrawAtMs {
		refusal = pb.Code_CODE_SOLD_OUT
	}
	switch {
	case refusal == pb.Code_CODE_ENDED && (flag.Backlog > 0 || seen.readAt.UnixMilli() < seen.terms.EndsAtMs):
		// An entry that was admitted just before the end may still win, and its shopper is in no filter yet.
		return pb.Code_CODE_UNSPECIFIED
	case refusal == pb.Code_CODE_UNSPECIFIED || flag.Holders == 0:
		return refusal
	case !seen.holders.cover(flag):
		c.fetchHolders(sale)
		return pb.Code_CODE_UNSPECIFIED
	case seen.holders.mayInclude(userID):
		return pb.Code_CODE_UNSPECIFIED
	}
	return refusal
}
