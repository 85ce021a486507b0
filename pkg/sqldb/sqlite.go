package sqldb

import (
	"database/sql"
	"net/url"
	"path/filepath"

	gormsqlite "github.com/glebarez/sqlite"
)

// OpenSQLite opens a database file, or makes it. A commit is on disk before it returns.
func OpenSQLite(path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(FULL)", "cache_size(-16384)", "secure_delete(FAST)"},
	}
	name := url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}
	pool, err := sql.Open(gormsqlite.DriverName, name.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(8)
	return open(SQLite, &gormsqlite.Dialector{Conn: pool}, pool)
}
