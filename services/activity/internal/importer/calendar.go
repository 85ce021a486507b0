package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/goods"
	"example.com/flashsale/services/activity/internal/rules"
	"example.com/flashsale/services/activity/internal/store"
)

// calendar is one SKU's windows, stored and in the file, by their start.
type calendar map[int64]*slot

// slot is one start of one SKU, which is what identifies a row.
type slot struct {
	startsAtMs, endsAtMs int64
	stored               []*store.Record
	// row is the number of the file's row, or 0. item is nil if that row has mistakes.
	row  int32
	item *pb.ImportedSale
	// grown says that the row takes time that the slot did not have, and so answers for an overlap.
	grown bool
}

func (s *slot) setEnd(endsAtMs int64) { s.endsAtMs, s.grown = endsAtMs, endsAtMs > s.endsAtMs }

func (c calendar) at(startsAtMs int64) *slot {
	if c[startsAtMs] == nil {
		c[startsAtMs] = &slot{startsAtMs: startsAtMs}
	}
	return c[startsAtMs]
}

func (c calendar) inOrder() []*slot {
	return slices.SortedFunc(maps.Values(c), func(a, b *slot) int { return cmp.Compare(a.startsAtMs, b.startsAtMs) })
}

// loadCalendars gives each of the rows' SKUs a calendar with the stored sales that can matter.
func loadCalendars(view store.View, rows []goods.Row) (map[string]calendar, error) {
	calendars, sinceMs := map[string]calendar{}, view.NowMs
	for _, row := range rows {
		if sale := row.Sale; sale.Sku != "" && sale.StartsAtMs != 0 && calendars[sale.Sku] == nil {
			calendars[sale.Sku] = calendar{}
		}
		sinceMs = min(sinceMs, cmp.Or(row.Sale.StartsAtMs, sinceMs))
	}
	records, err := view.SalesOfSKUs(slices.Sorted(maps.Keys(calendars)), sinceMs)
	for _, record := range records {
		slot := calendars[record.Sale.Sku].at(record.Sale.StartsAtMs)
		slot.stored, slot.endsAtMs = append(slot.stored, record), max(slot.endsAtMs, record.Sale.EndsAtMs)
	}
	return calendars, err
}

// checkOverlaps sweeps the windows by start, comparing each with the earlier one that reaches furthest.
func (p *plan) checkOverlaps(c calendar) {
	if len(c) == 1 {
		return
	}
	var furthest *slot
	for _, next := range c.inOrder() {
		if next.endsAtMs <= next.startsAtMs {
			continue // ended before its start, or a row whose end is wrong
		}
		if furthest != nil && next.startsAtMs < furthest.endsAtMs {
			if next.grown {
				p.faultOverlap(next, furthest)
			} else if furthest.grown {
				p.faultOverlap(furthest, next)
			}
		}
		if furthest == nil || next.endsAtMs > furthest.endsAtMs {
			furthest = next
		}
	}
}

func (p *plan) faultOverlap(blamed, other *slot) {
	blamed.grown = false // one mistake for a row is enough
	if other.row != 0 {
		p.fault(blamed.row, "starts_at", "the window overlaps that of row %d, which has the same SKU; correct one of the two", other.row)
		return
	}
	p.fault(blamed.row, "starts_at", "the window overlaps sale %s of the same SKU, from %s to %s; if this row corrects its start, move or delete that sale first",
		other.stored[0].Sale.Id, rules.Time(other.startsAtMs, p.zone), rules.Time(other.endsAtMs, p.zone))
}

// noteOtherSales points out the coming sales that the file does not name: a start corrected by a day overlaps nothing.
func (p *plan) noteOtherSales(c calendar) {
	const mostNamed = 3
	if len(c) == 1 {
		return
	}
	var others []string
	for _, slot := range c.inOrder() {
		if slot.row == 0 && slot.endsAtMs > p.nowMs {
			others = append(others, fmt.Sprintf("%s from %s", slot.stored[0].Sale.Id, rules.Time(slot.startsAtMs, p.zone)))
		}
	}
	if len(others) == 0 {
		return
	}
	if len(others) > mostNamed {
		others = append(others[:mostNamed], fmt.Sprintf("and %d more", len(others)-mostNamed))
	}
	note := "the SKU has other coming sales: " + strings.Join(others, ", ")
	for _, slot := range c {
		if slot.item != nil {
			slot.item.Notes = append(slot.item.Notes, note)
		}
	}
}
