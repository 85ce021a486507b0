package feed

import (
	"context"
	"slices"

	"gorm.io/gorm"
)

// Prune deletes the events from before a time, but none after the last one delivered. It takes them only
// from the front, so the rest stay gapless.
func (f *Feed) Prune(ctx context.Context, beforeMs, delivered int64) error {
	for {
		var rows []batch
		err := batches(f.store.Read(ctx)).Select("created_at, last_event").Where("last_event BETWEEN 1 AND ?", delivered).
			Order("last_event").Limit(rowsPerPass).Find(&rows).Error
		if young := slices.IndexFunc(rows, func(row batch) bool { return row.CreatedAt >= beforeMs }); young >= 0 {
			rows = rows[:young]
		}
		if err != nil || len(rows) == 0 {
			return err
		}
		upTo := rows[len(rows)-1].LastEvent
		err = f.store.Transact(ctx, func(tx *gorm.DB) error {
			if err := tx.Exec("UPDATE order_feed SET pruned = ? WHERE id = 1 AND pruned < ?", upTo, upTo).Error; err != nil {
				return err
			}
			return tx.Exec("DELETE FROM order_events WHERE last_event BETWEEN 1 AND ?", upTo).Error
		})
		if err != nil {
			return err
		}
	}
}
