package catalogue

import (
	"context"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Pushes keep a flag current, but may be lost, so its age counts from its last read.
const (
	// rereadAge is the age at which a flag that is in use is read again, in the background.
	rereadAge = 700 * time.Millisecond
	// showAge is the oldest flag that is shown. With an HTTP cache's second, that makes two.
	showAge = time.Second
	// trustAge is the oldest flag on which a shopper is refused.
	trustAge = 2 * time.Second

	flagTimeout = 2 * time.Second
	flagPause   = 200 * time.Millisecond

	// A ledger is a count in SQL, so few run at once, and one that fails is not soon repeated.
	ledgersAtOnce = 2
	ledgerTimeout = 10 * time.Second
	ledgerPause   = 5 * time.Second
)

// freshen starts a read of the sale's flag if one is due. It gives a channel that is closed when the read
// ends, or nil if none is due.
func (c *Catalogue) freshen(sale *Sale, seen *view, now time.Time) <-chan struct{} {
	var read func(*Sale)
	switch {
	case seen.terms.InGate(now.UnixMilli()):
		if now.Sub(seen.readAt) < rereadAge || now.Sub(seen.failedAt) < flagPause {
			return nil
		}
		read = c.readFlag
	case seen.pastGate(now) && seen.final == nil && now.Sub(seen.failedAt) >= ledgerPause:
		read = c.readLedger
	default:
		return nil
	}

	sale.mu.Lock()
	defer sale.mu.Unlock()
	if sale.reading == nil {
		done := make(chan struct{})
		sale.reading = done
		c.tasks.Go(func() {
			read(sale)
			sale.mu.Lock()
			defer sale.mu.Unlock()
			sale.reading = nil
			close(done)
		})
	}
	return sale.reading
}

func (c *Catalogue) readFlag(sale *Sale) {
	// A read that was overtaken by a change is repeated once, for those who wait to see that change.
	for attempt, overtaken := 0, true; attempt < 2 && overtaken; attempt++ {
		before, began := sale.view.Load(), time.Now()
		flag, err := c.flagReads.Do(c.lifetime, sale.ID)
		if err != nil { // the seckill service logs its failures, and watchFlags logs its absence
			sale.change(func(v *view) { v.failedAt = time.Now() })
			return
		}
		sale.change(func(v *view) {
			pushedSince := v.flag != before.flag && v.flag.GetGeneration() == flag.Generation && v.flag.GetVersion() > flag.Version
			if !pushedSince {
				v.flag = flag
			}
			v.failedAt = time.Time{}
			if overtaken = v.doubts != before.doubts; !overtaken {
				v.readAt = began
			}
		})
		c.keepUp(sale, flag)
	}
}

func (c *Catalogue) getFlags(ctx context.Context, saleIDs []string) ([]*pb.Flag, error) {
	reply, err := c.deps.Seckill.GetFlags(ctx, &pb.GetFlagsRequest{SaleIds: saleIDs})
	return reply.GetFlags(), err
}

// keepUp has the catalogue refreshed at once when a flag tells of terms that this node has not seen.
func (c *Catalogue) keepUp(sale *Sale, flag *pb.Flag) {
	if sale == nil || flag.TermsVersion > sale.Listing().Version {
		c.behind.Ring()
	}
}

// readLedger finds what was left of a sale that Redis no longer has.
func (c *Catalogue) readLedger(sale *Sale) {
	listing := sale.Listing()
	final, err := c.countFinal(listing)
	if err != nil && c.lifetime.Err() == nil {
		c.deps.Log.Debug("a finished sale's ledger could not be read", "sale", sale.ID, "error", err)
	}
	sale.change(func(v *view) {
		if err != nil {
			v.failedAt = time.Now()
		} else if v.listing == listing {
			v.final = final
		}
	})
}

func (c *Catalogue) countFinal(listing *pb.Sale) (*pb.Flag, error) {
	ctx, cancel := context.WithTimeout(c.lifetime, ledgerTimeout)
	defer cancel()
	if err := c.ledgers.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.ledgers.Release(1)

	shifts, err := c.deps.Stock.GetShifts(ctx, &pb.GetShiftsRequest{SaleIds: []string{listing.Id}})
	if err != nil {
		return nil, err
	}
	ledger, err := c.deps.Stock.GetLedger(ctx, &pb.GetLedgerRequest{SaleId: listing.Id})
	if err != nil {
		return nil, err
	}
	stock := shifts.Shifts[listing.Id].Stock(listing.BaseStock)
	return &pb.Flag{Loaded: true, Stock: stock, Available: max(stock-ledger.Held-ledger.Unpaid-ledger.Paid, 0)}, nil
}
