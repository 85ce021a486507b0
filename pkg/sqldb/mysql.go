package sqldb

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"maps"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
)

const (
	maxConnections = 32
	// silenceSeconds is how long the server bears with a client that neither sends nor reads. It then rolls
	// back, so a node that freezes or is cut off in mid-transaction holds its locks no longer than this.
	silenceSeconds = "10"
	// maxIdle has the pool close a spare connection before the server would. The pool may take twice as long.
	maxIdle = 4 * time.Second
)

// OpenMySQL does not connect yet. Where the DSN asks for TLS, it trusts and presents what trust holds,
// which may be nil.
func OpenMySQL(dsn string, trust *tls.Config) (*DB, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, err
	}
	if config.DBName == "" {
		return nil, errors.New("it names no database, as in user:password@tcp(host:3306)/flashsale")
	}
	if config.ClientFoundRows {
		return nil, errors.New("clientFoundRows would hide which of two racing updates won; remove it")
	}
	if config.TLS != nil && trust != nil {
		config.TLS.RootCAs, config.TLS.Certificates = trust.RootCAs, trust.Certificates
	}
	// One round trip for a statement, where preparing it would take three.
	config.InterpolateParams = true
	// After a failover, the old primary refuses writes. Hanging up finds the new one.
	config.RejectReadOnly = true
	config.Timeout = cmp.Or(config.Timeout, 3*time.Second)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, 30*time.Second)
	config.Logger = &mysql.NopLogger{}
	variables := map[string]string{"wait_timeout": silenceSeconds, "net_write_timeout": silenceSeconds}
	maps.Copy(variables, config.Params)
	config.Params = variables
	if err := config.Apply(mysql.Charset("utf8mb4", "utf8mb4_bin")); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}

	pool := sql.OpenDB(readCommitted{connector})
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	pool.SetConnMaxIdleTime(maxIdle)
	pool.SetConnMaxLifetime(5 * time.Minute)
	return open(MySQL, gormmysql.New(gormmysql.Config{Conn: pool, SkipInitializeWithVersion: true, DisableWithReturning: true}), pool)
}

// readCommitted sets each session's isolation, which avoids gap locks between batches. A DSN parameter
// cannot, because MySQL and MariaDB name the variable differently.
type readCommitted struct{ driver.Connector }

func (c readCommitted) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	_, err = conn.(driver.ExecerContext).ExecContext(ctx, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", nil)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
