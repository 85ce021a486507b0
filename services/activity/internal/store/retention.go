package store

import (
	"context"
	"fmt"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Prune deletes the lines of the log and the import runs that are older than
// keep, and the blocks that were lifted so long ago that every gateway knows.
func (s *Store) Prune(ctx context.Context, keep time.Duration) error {
	now := s.now()
	for _, old := range []struct {
		table, key, condition string
		before                time.Time
	}{
		{"actions", "id", "at_ms < ?", now.Add(-keep)},
		{"import_runs", "id", "at_ms < ?", now.Add(-keep)},
		{"blocks", "revision", "at_ms < ? AND NOT blocked", now.Add(-pb.CatalogueKeep)},
	} {
		if err := s.deleteInTurns(ctx, old.table, old.key, old.condition, old.before.UnixMilli()); err != nil {
			return fmt.Errorf("prune %s: %w", old.table, err)
		}
	}
	return nil
}

// deleteInTurns keeps each transaction short, so that an admin's change gets in between.
func (s *Store) deleteInTurns(ctx context.Context, table, key, condition string, beforeMs int64) error {
	const rowsPerTurn = 500
	for {
		var keys []int64
		err := s.db.Read(ctx).Table(table).Where(condition, beforeMs).Limit(rowsPerTurn).Pluck(key, &keys).Error
		if err != nil || len(keys) == 0 {
			return err
		}
		err = s.Write(ctx, func(tx *Tx) error { return tx.db.Exec("DELETE FROM "+table+" WHERE "+key+" IN ?", keys).Error })
		if err != nil {
			return err
		}
	}
}
