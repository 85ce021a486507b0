package catalogue

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// index is the set of sales at one moment. It is replaced, never changed.
type index struct {
	byID    map[string]*Sale
	byStart []row
}

// place is the order of the list, and its cursor.
type place struct {
	StartsAtMs int64  `json:"s"`
	ID         string `json:"i"`
}

// row repeats the window, so that a list passes over other sales without a visit to each.
type row struct {
	place
	endsAtMs int64
	sale     *Sale
}

func compareRows(a, b row) int {
	if order := cmp.Compare(a.StartsAtMs, b.StartsAtMs); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// with applies changes, of which nil is a removal. A sale that stays keeps its *Sale, and so its flag and
// its waiters.
func (x *index) with(changed map[string]*pb.Sale) *index {
	byID := maps.Clone(x.byID)
	rows := make([]row, 0, len(changed))
	for id, listing := range changed {
		if listing == nil {
			delete(byID, id)
			continue
		}
		sale := byID[id]
		if sale == nil {
			sale = &Sale{ID: id}
			sale.view.Store(&view{})
			byID[id] = sale
		}
		sale.setListing(listing)
		rows = append(rows, row{place{listing.StartsAtMs, id}, listing.EndsAtMs, sale})
	}
	kept := slices.DeleteFunc(slices.Clone(x.byStart), func(r row) bool {
		_, replaced := changed[r.ID]
		return replaced
	})
	return &index{byID, merge(kept, rows, compareRows)}
}

// merge gives a new sorted slice from a sorted one and a few more items, in linear time. It sorts those in place.
func merge[T any](sorted, more []T, compare func(a, b T) int) []T {
	slices.SortFunc(more, compare)
	merged := make([]T, 0, len(sorted)+len(more))
	for _, item := range more {
		before, _ := slices.BinarySearchFunc(sorted, item, compare)
		merged = append(append(merged, sorted[:before]...), item)
		sorted = sorted[before:]
	}
	return append(merged, sorted...)
}
