package record

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/flashsale/services/order/internal/life"
)

// Decide steps locked orders through their state machine. It may read through tx, and runs again if the
// transaction does. An order that does not exist is not in the map.
type Decide func(tx *gorm.DB, locked map[string]*life.Order, now int64) error

// Change locks orders, lets decide change them, and commits them with their units, outbox row and events.
// Every change of an order after its win comes through here.
func (s *Store) Change(ctx context.Context, ids []string, decide Decide) error {
	return s.change(ctx, decide, func(tx *gorm.DB) ([]*life.Order, error) {
		return Orders(locking(tx), ids)
	})
}

// ChangeDue is Change for up to limit orders whose deadline has passed. It passes over those that are
// locked, so several nodes share the work.
func (s *Store) ChangeDue(ctx context.Context, limit int, decide Decide) error {
	skipLocked := clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked}
	return s.change(ctx, decide, func(tx *gorm.DB) ([]*life.Order, error) {
		return scanOrders(dueBy(tx, s.Now()).Limit(limit).Clauses(skipLocked), nil)
	})
}

// CountDue counts the orders that are still open though their deadline was at or before that time.
func CountDue(tx *gorm.DB, at int64) (count int64, err error) {
	err = dueBy(tx, at).Count(&count).Error
	return count, err
}

func dueBy(tx *gorm.DB, at int64) *gorm.DB {
	return orders(tx, byState).Where("state IN (?, ?) AND expires_at <= ?", int32(life.Held), int32(life.Unpaid), at)
}

// edit is an order that changed, beside what it was.
type edit struct{ before, after *life.Order }

func (s *Store) change(ctx context.Context, decide Decide, lock func(tx *gorm.DB) ([]*life.Order, error)) error {
	var edits []edit
	err := s.Settle(ctx, func(tx *gorm.DB) error {
		locked, err := lock(tx)
		if err != nil {
			return err
		}
		if err := Complete(tx, locked); err != nil {
			return err
		}
		before := make([]life.Order, len(locked))
		for i, o := range locked {
			before[i] = *o
			before[i].Payments = slices.Clone(o.Payments)
		}
		// The clock is read under the locks, so an order's times never run backwards.
		if err := decide(tx, ByID(locked), s.Now()); err != nil {
			return err
		}
		edits = nil
		for i, o := range locked {
			if o.Version != before[i].Version {
				edits = append(edits, edit{&before[i], o})
			}
		}
		return s.write(tx, edits)
	})
	if len(edits) > 0 {
		s.Outbox.Ring()
	}
	return err
}

func (s *Store) write(tx *gorm.DB, edits []edit) error {
	var changed, confirmed, closed []*life.Order
	for _, e := range edits {
		changed = append(changed, e.after)
		if e.after.ConfirmedAt != e.before.ConfirmedAt {
			confirmed = append(confirmed, e.after)
		}
		if e.after.Closure != e.before.Closure {
			closed = append(closed, e.after)
		}
	}
	if err := updateOrders(tx, edits); err != nil {
		return err
	}
	if err := writePayments(tx, edits); err != nil {
		return err
	}
	if err := copyAddresses(tx, confirmed); err != nil {
		return err
	}
	if err := releaseUnits(tx, closed); err != nil {
		return err
	}
	if err := s.WriteOutbox(tx, changed); err != nil {
		return err
	}
	return s.writeEvents(tx, changed)
}

// patch is the columns that an edit sets. A batch has one clock reading, so most of its edits have the
// same patch and share one UPDATE.
type patch struct {
	state, version, expiresAt, confirmedAt, extendedAt, closedAt, closure sql.Null[int64]
	restocked, hasPayments                                                bool
}

func differs[N ~int8 | ~int32 | ~int64](before, after N) sql.Null[int64] {
	if before == after {
		return sql.Null[int64]{}
	}
	return sql.Null[int64]{V: int64(after), Valid: true}
}

func (e edit) patch() patch {
	was, is := e.before, e.after
	return patch{
		state: differs(was.State, is.State), version: differs(was.Version, is.Version),
		expiresAt: differs(was.ExpiresAt, is.ExpiresAt), confirmedAt: differs(was.ConfirmedAt, is.ConfirmedAt),
		extendedAt: differs(was.ExtendedAt, is.ExtendedAt), closedAt: differs(was.ClosedAt, is.ClosedAt),
		closure: differs(was.Closure, is.Closure), restocked: is.Restocked, hasPayments: is.HasPayments,
	}
}

func (p patch) columns() map[string]any {
	columns := map[string]any{"restocked": p.restocked, "has_payments": p.hasPayments}
	for name, value := range map[string]sql.Null[int64]{
		"state": p.state, "version": p.version, "expires_at": p.expiresAt, "confirmed_at": p.confirmedAt,
		"extended_at": p.extendedAt, "closed_at": p.closedAt, "closure": p.closure,
	} {
		if value.Valid {
			columns[name] = value.V
		}
	}
	if p.expiresAt.Valid && p.expiresAt.V == 0 {
		columns["expires_at"] = nil
	}
	return columns
}

func updateOrders(tx *gorm.DB, edits []edit) error {
	alike := map[patch][]string{}
	for _, e := range edits {
		p := e.patch()
		alike[p] = append(alike[p], e.after.ID)
	}
	for p, ids := range alike {
		err := inLists(ids, func(part []string) error {
			return tx.Table("orders").Where("id IN ?", part).Updates(p.columns()).Error
		})
		if err != nil {
			return fmt.Errorf("update orders: %w", err)
		}
	}
	return nil
}
