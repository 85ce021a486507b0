package line

import (
	"context"
	"time"

	"gorm.io/gorm"
)

const (
	// keep is how long after a sale's end its line and its draw stay.
	keep = 90 * 24 * time.Hour
	// sweepStep is how many rows one transaction deletes.
	sweepStep = 500
)

// sweep deletes the lines of sales that ended long ago. The head goes last, so that a sweep which is cut
// off is taken up again.
func (l *Line) sweep(ctx context.Context) error {
	var saleIDs []string
	err := l.db.Read(ctx).Model(&head{}).Where("ends_at_ms < ?", l.now().Add(-keep).UnixMilli()).Pluck("sale_id", &saleIDs).Error
	if err != nil {
		return err
	}
	for _, saleID := range saleIDs {
		if err := deleteRows[entry](ctx, l, saleID); err != nil {
			return err
		}
		if err := deleteRows[block](ctx, l, saleID); err != nil {
			return err
		}
		if err := l.db.Transact(ctx, func(tx *gorm.DB) error { return tx.Delete(&head{SaleID: saleID}).Error }); err != nil {
			return err
		}
	}
	return nil
}

func deleteRows[Row entry | block](ctx context.Context, l *Line, saleID string) error {
	for after := int64(-1); ; {
		var numbers []int64
		err := l.db.Read(ctx).Model(new(Row)).Where("sale_id = ? AND number > ?", saleID, after).
			Order("number").Limit(sweepStep).Pluck("number", &numbers).Error
		if err != nil || len(numbers) == 0 {
			return err
		}
		after = numbers[len(numbers)-1]
		err = l.db.Transact(ctx, func(tx *gorm.DB) error {
			return tx.Where("sale_id = ? AND number BETWEEN ? AND ?", saleID, numbers[0], after).Delete(new(Row)).Error
		})
		if err != nil {
			return err
		}
	}
}
