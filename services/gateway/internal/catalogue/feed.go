package catalogue

import (
	"context"
	"fmt"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// idleAge is how long a sale goes unused before what was fetched and encoded for it is dropped.
const idleAge = time.Minute

// Refresh reads what has changed in the activity service.
func (c *Catalogue) Refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	defer context.AfterFunc(c.lifetime, cancel)()
	if err := c.updating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.updating.Release(1)

	// The pages are applied together, since each new index costs a copy of the last. Those before a failure
	// are applied too, so that a long feed is never begun again.
	changed := map[string]*pb.Sale{}
	err := c.readFeed(ctx, changed)
	if len(changed) > 0 {
		c.index.Store(c.index.Load().with(changed))
	}
	if err != nil {
		return fmt.Errorf("read the catalogue: %w", err)
	}
	c.loaded.Store(true)
	return nil
}

func (c *Catalogue) readFeed(ctx context.Context, changed map[string]*pb.Sale) error {
	for more := true; more; {
		page, err := c.deps.Activity.GetCatalogue(ctx, &pb.GetCatalogueRequest{AfterRevision: c.revision})
		if err != nil {
			return err
		}
		for _, sale := range page.Sales {
			changed[sale.Id] = sale
		}
		for _, block := range page.Blocks {
			if block.Blocked {
				c.blocked.Store(block.UserId, struct{}{})
			} else {
				c.blocked.Delete(block.UserId)
			}
		}
		c.revision, more = page.Revision, page.More
	}
	return nil
}

// sweep drops the sales that have left the shopper API, and frees what idle sales hold.
func (c *Catalogue) sweep(ctx context.Context) error {
	if err := c.updating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.updating.Release(1)

	now, gone := time.Now(), map[string]*pb.Sale{}
	for id, sale := range c.index.Load().byID {
		seen := sale.view.Load()
		if now.UnixMilli() > max(seen.listing.EndsAtMs, seen.listing.UpdatedAtMs)+pb.CatalogueKeep.Milliseconds() {
			gone[id] = nil
		}
		// A flag is read only when it is used, so its age tells how long the sale has been idle.
		if now.Sub(seen.readAt) > idleAge {
			sale.shown.Store(nil)
			if seen.holders != nil {
				sale.change(func(v *view) { v.holders = nil })
			}
		}
	}
	if len(gone) > 0 {
		c.index.Store(c.index.Load().with(gone))
	}
	return nil
}
