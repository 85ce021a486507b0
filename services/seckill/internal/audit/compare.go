package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
	"example.com/flashsale/services/seckill/internal/truth"
)

// kind is a way in which Redis can differ from SQL, and the words for it.
type kind string

const (
	notLoaded  kind = "the sale is not loaded in Redis"
	wrongTerms kind = "Redis has other terms than SQL"
	undersold  kind = "free in SQL but not on sale in Redis"
	notFree    kind = "on sale in Redis, but taken in SQL or listed twice"
	staleOrder kind = "Redis does not show it as SQL has it"
	ghostOrder kind = "Redis shows it as won, but SQL does not have it"
)

const (
	// maxKept bounds the differences of a kind that one comparison remembers, and maxNamed those it names.
	maxKept  = 100_000
	maxNamed = 10
)

type difference struct {
	kind kind
	// unit or orderID says what differs.
	unit    int64
	orderID string
	// moment tells the times apart that a unit or an order differs, each time only for as long as it is in
	// flight. For an order it is its mark, and for a unit it is how many orders have had it.
	moment int64
}

type differences map[difference]struct{}

func (d differences) has(one difference) bool {
	_, found := d[one]
	return found
}

func (d differences) describe() []string {
	sorted := slices.SortedFunc(maps.Keys(d), func(a, b difference) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.unit, b.unit), cmp.Compare(a.orderID, b.orderID))
	})
	var lines []string
	counts := map[kind]int{}
	for i, one := range sorted {
		switch counts[one.kind]++; {
		case counts[one.kind] > maxNamed:
			if i+1 == len(sorted) || sorted[i+1].kind != one.kind {
				lines = append(lines, fmt.Sprintf("%d more: %s", counts[one.kind]-maxNamed, one.kind))
			}
		case one.orderID != "":
			lines = append(lines, fmt.Sprintf("order %s: %s", one.orderID, one.kind))
		case one.kind == undersold || one.kind == notFree:
			lines = append(lines, fmt.Sprintf("unit %d: %s", one.unit, one.kind))
		default:
			lines = append(lines, string(one.kind))
		}
	}
	return lines
}

// comparison is one look at a sale in both places.
type comparison struct {
	gate   *gate.Gate
	saleID string
	found  differences
	kept   map[kind]int
	// orders has the hash of each order's entry id.
	orders map[uint64]struct{}
	// returns counts, for each unit, the orders that gave it back.
	returns map[int64]int64
}

func (c *comparison) note(one difference) {
	if c.kept[one.kind]++; c.kept[one.kind] <= maxKept {
		c.found[one] = struct{}{}
	}
}

func (a *Auditor) compare(ctx context.Context, terms *pb.Terms) (differences, error) {
	c := comparison{a.Gate, terms.SaleId, differences{}, map[kind]int{}, map[uint64]struct{}{}, map[int64]int64{}}
	err := c.run(ctx, a.Stock, terms)
	if errors.Is(err, gate.ErrLost) {
		return differences{{kind: notLoaded}: {}}, nil
	}
	return c.found, err
}

func (c *comparison) run(ctx context.Context, client pb.StockServiceClient, terms *pb.Terms) error {
	view, _, err := c.gate.Read(ctx, c.saleID, nil)
	if err != nil {
		return err
	}
	if view.Flag.TermsVersion < terms.Version {
		c.note(difference{kind: wrongTerms})
	}
	stock, err := truth.Read(ctx, client, terms, func(page []*pb.Holding) error { return c.compareOrders(ctx, page) })
	if err != nil {
		return err
	}
	err = c.gate.ScanUnits(ctx, c.saleID, func(unit int64) {
		if !stock.Take(unit) {
			c.note(difference{kind: notFree, unit: unit, moment: c.returns[unit]})
		}
	})
	if err != nil {
		return err
	}
	for unit := range stock.FreeUnits() {
		c.note(difference{kind: undersold, unit: unit, moment: c.returns[unit]})
	}
	return c.gate.ScanRecords(ctx, view, func(record gate.Record) {
		if _, stored := c.orders[xxhash.Sum64String(record.EntryID)]; record.State.Live() && !stored {
			c.note(difference{kind: ghostOrder, orderID: pb.OrderID(record.EntryID)})
		}
	})
}

func (c *comparison) compareOrders(ctx context.Context, page []*pb.Holding) error {
	for orders := range slices.Chunk(page, pb.MaxBatch) {
		users := make([]string, len(orders))
		for i, order := range orders {
			users[i] = order.UserId
		}
		_, records, err := c.gate.Read(ctx, c.saleID, users)
		if err != nil {
			return err
		}
		for i, order := range orders {
			c.orders[xxhash.Sum64String(pb.EntryID(order.OrderId))] = struct{}{}
			if order.Restocked {
				for _, unit := range order.Units {
					c.returns[unit]++
				}
			}
			if !shows(records[i], order) {
				c.note(difference{kind: staleOrder, orderID: order.OrderId, moment: gate.Mark(order)})
			}
		}
	}
	return nil
}

// shows reports whether a record is true to an order. Once an order is over, the record may have moved
// on to the shopper's next entry.
func shows(record gate.Record, order *pb.Holding) bool {
	if record.EntryID != pb.EntryID(order.OrderId) && !order.State.Live() {
		return record.Mark >= gate.Mark(order)
	}
	return record.Mark == gate.Mark(order) && record.State == order.State && record.EntryID == pb.EntryID(order.OrderId)
}
