package catalogue

import (
	"context"
	"slices"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/paging"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// maxSifted bounds the flags that one page may need. Only its flag tells an open sale from one that is sold
// out, so with more sales than this in their window, such a page may be short and yet not the last.
const maxSifted = 2 * paging.MaxLimit

// Filter narrows a list. Each field is off when zero.
type Filter struct {
	EndsAfterMs int64
	State       api.SaleState
}

// List gives a page of sales by start time, and the cursor of the next.
func (c *Catalogue) List(ctx context.Context, filter Filter, page *pb.Page, now time.Time) ([]*httpio.Public, string, error) {
	after, limit, err := paging.Parse[place](page)
	if err != nil {
		return nil, "", err
	}
	if !c.loaded.Load() {
		return nil, "", errUnreadable()
	}
	wanted := limit
	if filter.needsFlags() {
		wanted = maxSifted
	}
	rows, cursor := paging.Cut(c.index.Load().candidates(filter, after, wanted+1, now), wanted, func(r *row) place { return r.place })

	var reads []<-chan struct{}
	for _, row := range rows {
		if read := c.pendingRead(row.sale, now); read != nil {
			reads = append(reads, read)
		}
	}
	if reads != nil {
		await(ctx, reads...)
	}

	sales := make([]*httpio.Public, 0, min(limit, len(rows)))
	for i, row := range rows {
		if len(sales) == limit {
			return sales, paging.Cursor(rows[i-1].place), nil
		}
		if shown := row.sale.show(now); filter.State == "" || filter.State == shown.looks.state {
			sales = append(sales, &shown.Public)
		}
	}
	return sales, cursor, nil
}

func (f Filter) needsFlags() bool { return f.State == api.SaleOpen || f.State == api.SaleSoldOut }

// candidates gives the first rows after a place that may pass the filter, going by the clock alone.
func (x *index) candidates(filter Filter, after *place, most int, now time.Time) []*row {
	rows := x.byStart
	if after != nil {
		first, found := slices.BinarySearchFunc(rows, row{place: *after}, compareRows)
		if found {
			first++
		}
		rows = rows[first:]
	}
	byClock := filter.State
	if filter.needsFlags() {
		byClock = api.SaleOpen
	}
	if byClock != "" && byClock != api.SaleEnded {
		filter.EndsAfterMs = max(filter.EndsAfterMs, now.UnixMilli())
	}

	var picked []*row
	for i := 0; i < len(rows) && len(picked) < most; i++ {
		row := &rows[i]
		if byClock == api.SaleOpen && row.StartsAtMs > now.UnixMilli() {
			break
		}
		if row.endsAtMs > filter.EndsAfterMs && (byClock == "" || byClock == api.StateOfSale(row.sale.Listing(), nil, now)) {
			picked = append(picked, row)
		}
	}
	return picked
}
