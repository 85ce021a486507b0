package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Migrate brings one service's tables up to date from goose files in migrations/mysql or
// migrations/sqlite. Any number of nodes may call it at once. MySQL cannot roll a table change back, so
// each statement there must be safe to run again.
func (db *DB) Migrate(ctx context.Context, service string, files fs.FS) error {
	folder, err := fs.Sub(files, "migrations/"+string(db.Dialect))
	if err != nil {
		return err
	}
	dialect := goose.DialectSQLite3
	if db.Dialect == MySQL {
		dialect = goose.DialectMySQL
		unlock, err := db.lock(ctx, service)
		if err != nil {
			return fmt.Errorf("lock the %s tables for migration: %w", service, err)
		}
		defer unlock()
	}
	provider, err := goose.NewProvider(dialect, db.pool, folder, goose.WithTableName(service+"_migrations"))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("migrate the %s tables: %w", service, err)
	}
	return nil
}

// lock takes a lock that lasts as long as its connection, so a node that dies lets go of it.
func (db *DB) lock(ctx context.Context, name string) (unlock func(), err error) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// ErrBadConn has the pool close the connection instead of keeping it.
	unlock = func() { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

	var granted sql.NullBool
	// This connection is silent for as long as the migration takes.
	if _, err = conn.ExecContext(ctx, "SET SESSION wait_timeout = 28800"); err == nil {
		err = conn.QueryRowContext(ctx, "SELECT GET_LOCK(CONCAT(?, '.', LEFT(DATABASE(), 48)), 600)", name).Scan(&granted)
	}
	if err == nil && !granted.Bool {
		err = errors.New("another node is still migrating")
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
