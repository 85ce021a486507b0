package stock

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/record"
)

const (
	maxKeyBytes = 512
	// maxCut bounds a transaction that writes a row for each unit.
	maxCut = 1_000_000
)

type shiftKey struct {
	SaleID   string
	ShiftKey string
	Delta    int64
}

func (shiftKey) TableName() string { return "order_shift_keys" }

// ShiftStock implements pb.StockServiceServer.
func (s *Server) ShiftStock(ctx context.Context, request *pb.ShiftStockRequest) (*pb.ShiftStockResponse, error) {
	if err := checkShift(request); err != nil {
		return nil, err
	}
	response := &pb.ShiftStockResponse{}
	err := s.store.Settle(ctx, func(tx *gorm.DB) (err error) {
		if err := applyShift(tx, request); err != nil {
			return err
		}
		response.Shift, err = record.Shift(tx, request.SaleId)
		return err
	})
	return response, err
}

func checkShift(request *pb.ShiftStockRequest) error {
	switch {
	case request.Key == "" || len(request.Key) > maxKeyBytes:
		return problem.Invalid("a stock change needs a key of 1 to %d bytes", maxKeyBytes)
	case request.BaseStock < 0 || request.BaseStock > pb.MaxStock:
		return problem.Invalid("the base stock must be from 0 to %d", pb.MaxStock)
	case request.Delta == 0 || request.Delta < -pb.MaxStock || request.Delta > pb.MaxStock:
		return problem.Invalid("delta must be from -%[1]d to %[1]d, and not 0", pb.MaxStock)
	}
	return checkSaleID(request.SaleId)
}

func applyShift(tx *gorm.DB, request *pb.ShiftStockRequest) error {
	// Adding nothing takes the lock that puts a sale's changes in a row.
	if err := record.AddShift(tx, request.SaleId, &pb.Shift{}); err != nil {
		return err
	}
	var earlier []shiftKey
	if err := tx.Where("sale_id = ? AND shift_key = ?", request.SaleId, request.Key).Find(&earlier).Error; err != nil {
		return err
	}
	if len(earlier) > 0 {
		if earlier[0].Delta != request.Delta {
			return problem.Conflict("that key was used for a change of %+d", earlier[0].Delta)
		}
		return nil
	}

	shift, err := record.Shift(tx, request.SaleId)
	if err != nil {
		return err
	}
	lastUnit := request.BaseStock + shift.Added
	by := &pb.Shift{Added: max(request.Delta, 0), Retired: max(-request.Delta, 0), Version: 1}
	if lastUnit+by.Added > pb.MaxStock {
		return problem.Conflict("a sale numbers at most %d units, so %d more can be added", pb.MaxStock, pb.MaxStock-lastUnit)
	}
	if by.Retired > 0 {
		if err := cut(tx, request.SaleId, lastUnit, by.Retired); err != nil {
			return err
		}
	}
	if err := record.AddShift(tx, request.SaleId, by); err != nil {
		return err
	}
	return tx.Create(&shiftKey{request.SaleId, request.Key, request.Delta}).Error
}

// cut retires the free units with the highest numbers, which a running sale reaches last. If a win takes
// one first, the unique key refuses its tombstone and the transaction starts again.
func cut(tx *gorm.DB, saleID string, lastUnit, count int64) error {
	tooFew := func(free int64) error { return problem.Conflict("cannot cut %d: only %d are free", count, free) }
	var taken int64
	if err := record.Units(tx, saleID).Count(&taken).Error; err != nil {
		return err
	}
	if free := lastUnit - taken; free < count {
		return tooFew(free)
	}
	if count > maxCut {
		return problem.Invalid("one change cuts at most %d units", maxCut)
	}

	var chosen []int64
	for high := lastUnit; int64(len(chosen)) < count; high -= unitsPerPage {
		if high < 1 {
			return tooFew(int64(len(chosen)))
		}
		low := max(high-unitsPerPage+1, 1)
		var gone []int64
		if err := record.Units(tx, saleID).Where("unit BETWEEN ? AND ?", low, high).Order("unit").Pluck("unit", &gone).Error; err != nil {
			return err
		}
		for number := high; number >= low && int64(len(chosen)) < count; number-- {
			if _, isGone := slices.BinarySearch(gone, number); !isGone {
				chosen = append(chosen, number)
			}
		}
	}
	slices.Reverse(chosen) // an index fills fastest in rising order
	return record.RetireFree(tx, saleID, chosen)
}
