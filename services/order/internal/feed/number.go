package feed

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"example.com/flashsale/services/order/internal/record"
)

const rowsPerPass = 200

// Number gives their numbers to the events that have committed, and reports whether there were any. An
// order's changes wait for each other's lock, so their rows have rising ids and are numbered in order.
func (f *Feed) Number(ctx context.Context) (numbered bool, err error) {
	for {
		// Most passes find nothing, and then take no lock.
		rows, err := unnumbered(f.store.Read(ctx))
		if err != nil || len(rows) == 0 {
			return numbered, err
		}
		if err := f.store.Transact(ctx, numberPage); err != nil || len(rows) < rowsPerPass {
			return true, err
		}
		numbered = true
	}
}

func unnumbered(tx *gorm.DB) (rows []batch, err error) {
	err = batches(tx).Select("id, size").Where("last_event = 0").Order("id").Limit(rowsPerPass).Find(&rows).Error
	return rows, err
}

func numberPage(tx *gorm.DB) error {
	bounds, err := readBounds(tx.Clauses(record.ForUpdate()))
	if err != nil {
		return err
	}
	rows, err := unnumbered(tx)
	if err != nil || len(rows) == 0 {
		return err
	}
	var (
		args []any
		ids  []int64
	)
	for _, row := range rows {
		bounds.Head += row.Size
		args, ids = append(args, row.ID, bounds.Head), append(ids, row.ID)
	}
	statement := "UPDATE order_events SET last_event = CASE id" + strings.Repeat(" WHEN ? THEN ?", len(rows)) + " END WHERE id IN ?"
	if err := tx.Exec(statement, append(args, ids)...).Error; err != nil {
		return err
	}
	return tx.Exec("UPDATE order_feed SET head = ? WHERE id = 1", bounds.Head).Error
}
