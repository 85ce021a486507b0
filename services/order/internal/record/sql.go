package record

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/flashsale/pkg/sqldb"
)

const (
	// maxList keeps an IN list below the 1,000 values at which MariaDB turns it into a subquery.
	maxList = 500

	// The most values in one INSERT. SQLite's driver binds them in quadratic time.
	maxValuesMySQL  = 20_000
	maxValuesSQLite = 256
)

func isSQLite(tx *gorm.DB) bool { return tx.Name() == string(sqldb.SQLite) }

// index is the name of a table's key.
type index string

// through starts a query that must use an index. A flash sale turns the statistics upside down within
// seconds, and a wrong guess by the planner reads millions of rows.
func through(tx *gorm.DB, table string, key index) *gorm.DB {
	if isSQLite(tx) {
		return tx.Table(table + " INDEXED BY " + string(key))
	}
	return tx.Table(table + " FORCE INDEX (" + string(key) + ")")
}

// ForUpdate locks the rows that a query reads. SQLite has one writer, and leaves the clause out.
func ForUpdate() clause.Locking { return clause.Locking{Strength: clause.LockingStrengthUpdate} }

// locking is tx with ForUpdate on every query.
func locking(tx *gorm.DB) *gorm.DB { return tx.Clauses(ForUpdate()).Session(&gorm.Session{}) }

// inLists runs a statement for each part of a list.
func inLists[Key any](keys []Key, run func(part []Key) error) error {
	for part := range slices.Chunk(keys, maxList) {
		if err := run(part); err != nil {
			return err
		}
	}
	return nil
}

// eachRow runs a query without GORM's reflection, which would cost more than the query.
func eachRow(query *gorm.DB, scan func(*sql.Rows) error) (err error) {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// inserter gathers rows into multi-row INSERTs, again without reflection. After an error it does nothing
// more, and flush reports it.
type inserter struct {
	tx             *gorm.DB
	table, columns string
	maxValues      int
	width          int
	values         []any
	err            error
}

func insertInto(tx *gorm.DB, table, columns string) *inserter {
	in := &inserter{tx: tx, table: table, columns: columns, maxValues: maxValuesMySQL}
	if isSQLite(tx) {
		in.maxValues = maxValuesSQLite
	}
	return in
}

func (in *inserter) add(row ...any) {
	if len(in.values)+len(row) > in.maxValues {
		in.send()
	}
	in.width = len(row)
	in.values = append(in.values, row...)
}

func (in *inserter) send() {
	if len(in.values) > 0 && in.err == nil {
		row := ",(?" + strings.Repeat(",?", in.width-1) + ")"
		statement := "INSERT INTO " + in.table + " (" + in.columns + ") VALUES " + strings.Repeat(row, len(in.values)/in.width)[1:]
		_, in.err = in.tx.Statement.ConnPool.ExecContext(in.tx.Statement.Context, statement, in.values...)
	}
	in.values = in.values[:0]
}

func (in *inserter) flush() error {
	if in.send(); in.err != nil {
		return fmt.Errorf("insert into %s: %w", in.table, in.err)
	}
	return nil
}
