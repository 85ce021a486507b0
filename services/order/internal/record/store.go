// Package record is the order service's tables: orders with their units, payments and addresses, and the
// outbox and events that commit with them. Its statements are set-based, a few for a whole batch.
package record

import (
	"context"
	"embed"
	"time"

	"github.com/rs/xid"
	"gorm.io/gorm"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/sqldb"
)

//go:embed migrations
var migrations embed.FS

// Store is one node's view of the tables.
type Store struct {
	*sqldb.DB
	// Node names this process in the rows that it has a claim on.
	Node string
	// Outbox rings when this node has committed a row for the relay.
	Outbox loop.Bell
	clock  func() time.Time
}

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqldb.DB, clock func() time.Time) (*Store, error) {
	if err := db.Migrate(ctx, "order", migrations); err != nil {
		return nil, err
	}
	return &Store{DB: db, Node: xid.New().String(), Outbox: loop.NewBell(), clock: clock}, nil
}

// Now is the time in Unix milliseconds.
func (s *Store) Now() int64 { return s.clock().UnixMilli() }

// Age is how long ago a time was, and 0 for none.
func (s *Store) Age(ms int64) time.Duration {
	if ms == 0 {
		return 0
	}
	return time.Duration(max(s.Now()-ms, 0)) * time.Millisecond
}

// maxRaces bounds Settle. Each lost race means that another writer has committed, so few are needed.
const maxRaces = 8

// Settle runs a transaction, and again whenever a unique key shows that another got there first.
func (s *Store) Settle(ctx context.Context, change func(tx *gorm.DB) error) (err error) {
	for range maxRaces {
		if err = s.Transact(ctx, change); !sqldb.IsDuplicate(err) {
			break
		}
	}
	return err
}

// Exec runs one statement that commits by itself. A node that freezes cannot be left holding its locks,
// as it could between the statements of a transaction.
func (s *Store) Exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	run := func(tx *gorm.DB) error {
		result := tx.Exec(statement, args...)
		changed = result.RowsAffected
		return result.Error
	}
	if s.Dialect == sqldb.SQLite {
		err = s.Transact(ctx, run) // to queue with the other writers
	} else {
		err = run(s.Read(ctx))
	}
	return changed, err
}
