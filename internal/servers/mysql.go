package servers

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"

	_ "github.com/go-sql-driver/mysql" // registers the driver
	"github.com/rs/xid"

	"example.com/flashsale/internal/servers/proc"
)

// MariaDB installs itself under this name too.
const mySQLProgram = "mysqld"

// MySQL is a private MariaDB or MySQL server, whichever comes first on PATH.
type MySQL struct{ *Server }

// StartMySQL starts a server with no databases.
func StartMySQL(ctx context.Context) (*MySQL, error) {
	server, err := newServer(mySQLProgram)
	if err != nil {
		return nil, err
	}
	m := &MySQL{server}
	if err := m.setUp(ctx); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Databases makes databases on this server.
func (m *MySQL) Databases() Databases { return Databases{Addr: m.Port.Addr()} }

func (m *MySQL) setUp(ctx context.Context) error {
	version, err := exec.CommandContext(ctx, m.Path, "--version").Output()
	if err != nil {
		return fmt.Errorf("ask %s its version: %w", m.Path, err)
	}
	// A server deletes the temporary tables that it finds at start, so each needs its own tmpdir.
	folders := []string{"--no-defaults", "--datadir=" + m.file("data"), "--tmpdir=" + m.Dir}
	if os.Geteuid() == 0 {
		folders = append(folders, "--user=root")
	}
	m.Args = append(m.Args, folders...)
	m.Args = append(m.Args, "--bind-address="+proc.Loopback, "--port="+m.Port.String(),
		"--socket="+m.file("sock"), "--secure-file-priv="+m.Dir, "--max-connections=2000")

	install := exec.CommandContext(ctx, "mariadb-install-db",
		append(folders, "--auth-root-authentication-method=normal", "--skip-test-db")...)
	if !bytes.Contains(version, []byte("MariaDB")) {
		install = exec.CommandContext(ctx, m.Path, append(folders, "--initialize-insecure")...)
		m.Args = append(m.Args, "--mysqlx=OFF") // a second listener, on every interface
	}
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("create the data folder of %s: %w\n%s", m.Name, err, output)
	}
	m.Ready = func(ctx context.Context) error { return m.Databases().exec(ctx, "DO 1") }
	return m.Start(ctx)
}

// Databases makes and drops databases on a server that StartMySQL started, in any process.
type Databases struct{ Addr string }

// Create makes an empty database and returns its name.
func (d Databases) Create(ctx context.Context) (string, error) {
	name := "flashsale_" + xid.New().String()
	return name, d.exec(ctx, "CREATE DATABASE "+name)
}

// Drop deletes a database that Create made.
func (d Databases) Drop(ctx context.Context, name string) error {
	return d.exec(ctx, "DROP DATABASE "+name)
}

// DSN is the data source name of a database, with no options.
func (d Databases) DSN(name string) string { return fmt.Sprintf("root@tcp(%s)/%s", d.Addr, name) }

func (d Databases) exec(ctx context.Context, statement string) error {
	db, err := sql.Open("mysql", d.DSN(""))
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, statement); err != nil {
		return fmt.Errorf("%s: %w", statement, err)
	}
	return nil
}
