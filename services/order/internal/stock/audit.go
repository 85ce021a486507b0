package stock

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

const maxFindingsOfAKind = 20

// audit reads a sale a page at a time, so its memory does not grow with the sale.
type audit struct {
	tx     *gorm.DB
	saleID string
	// matched counts the units on which a live order and the unit's row agree.
	matched  int64
	findings []string
	kinds    map[string]int
}

// AuditRecord implements pb.StockServiceServer.
func (s *Server) AuditRecord(ctx context.Context, request *pb.AuditRecordRequest) (*pb.AuditRecordResponse, error) {
	a := &audit{saleID: request.Terms.GetSaleId(), kinds: map[string]int{}}
	if err := checkSaleID(a.saleID); err != nil {
		return nil, err
	}
	err := s.store.Snapshot(ctx, func(tx *gorm.DB) error {
		a.tx = tx
		if err := record.Each(tx, &pb.OrderFilter{SaleId: a.saleID}, a.checkOrders); err != nil {
			return err
		}
		return a.checkUnits(request.Terms.BaseStock)
	})
	return &pb.AuditRecordResponse{Findings: a.findings}, err
}

func (a *audit) find(format string, args ...any) {
	if a.kinds[format]++; a.kinds[format] <= maxFindingsOfAKind {
		a.findings = append(a.findings, fmt.Sprintf(format, args...))
	}
}

func (a *audit) checkOrders(page []*life.Order) error {
	var (
		live      []*life.Order
		units     []int64
		returning []string
	)
	for _, order := range page {
		if order.State.Live() {
			live, units = append(live, order), append(units, order.Units...)
		}
		if order.Attempt > 1 {
			returning = append(returning, order.UserID)
		}
		if order.Attempt < 1 || order.Attempt > pb.MaxWins {
			a.find("order %s is its shopper's win number %d, of at most %d", order.ID, order.Attempt, pb.MaxWins)
		}
	}

	owners, err := record.Owners(a.tx, a.saleID, units)
	if err != nil {
		return err
	}
	for _, order := range live {
		for _, number := range order.Units {
			if owners[number] == order.ID {
				a.matched++
			} else {
				a.find("order %s is %s, but unit %d is not recorded as its own", order.ID, pb.States.Name(order.State), number)
			}
		}
	}

	attempts, err := record.Attempts(a.tx, a.saleID, returning)
	liveOrder := map[string]string{}
	for _, order := range attempts {
		if !order.State.Live() {
			continue
		}
		if other, ok := liveOrder[order.UserID]; ok {
			a.find("one shopper has two live orders, %s and %s", other, order.ID)
		}
		liveOrder[order.UserID] = order.ID
	}
	return err
}

func (a *audit) checkUnits(baseStock int64) error {
	shift, err := record.Shift(a.tx, a.saleID)
	if err != nil {
		return err
	}
	var count struct{ Taken, Owned int64 }
	if err := record.Units(a.tx, a.saleID).Select("COUNT(*) AS taken, COUNT(order_id) AS owned").Scan(&count).Error; err != nil {
		return err
	}
	if retired := count.Taken - count.Owned; retired != shift.Retired {
		a.find("%d units are retired, but the stock was lowered by %d", retired, shift.Retired)
	}

	lastUnit := baseStock + shift.Added
	var outside []int64
	err = record.Units(a.tx, a.saleID).Where("unit < 1 OR unit > ?", lastUnit).Limit(maxFindingsOfAKind).Pluck("unit", &outside).Error
	for _, number := range outside {
		a.find("unit %d is taken, but the sale's units run from 1 to %d", number, lastUnit)
	}
	if err != nil || count.Owned == a.matched {
		return err
	}

	a.find("%d units are recorded for orders, but live orders account for %d", count.Owned, a.matched)
	var strays []struct {
		Unit    int64
		OrderID string
	}
	err = record.Units(a.tx, a.saleID).Select("unit, order_id").
		Where("order_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM orders WHERE id = order_id AND state IN (?, ?, ?))",
			int32(life.Held), int32(life.Unpaid), int32(life.Paid)).
		Limit(maxFindingsOfAKind).Scan(&strays).Error
	for _, stray := range strays {
		a.find("unit %d is recorded for order %s, which is not live", stray.Unit, stray.OrderID)
	}
	return err
}
