package stored

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-sql-driver/mysql"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/queue"
	"example.com/flashsale/pkg/sqldb"
)

func TestMain(m *testing.M) { shop.Main(m) }

// stop ends processes as an operator does, with SIGTERM.
func stop(t *testing.T, nodes ...*stack.Node) {
	t.Helper()
	for _, node := range nodes {
		if node.Running() {
			servertest.Require(t, node.Stop())
		}
	}
}

// backUp follows docs/data.md. It leaves an embedded shop stopped.
func backUp(t *testing.T, s *shop.Shop, dir string) {
	t.Helper()
	if s.Mode == shop.Embedded {
		stop(t, s.AllNodes()...)
		servertest.Require(t, os.CopyFS(filepath.Join(dir, "data"), os.DirFS(s.Settings[stack.DataDir])))
		return
	}
	dump := client(t, s, nil, "mysqldump", "--single-transaction", "--hex-blob", "--no-tablespaces", "--loose-set-gtid-purged=OFF", "--skip-comments")
	write(t, dump, dir, "dump.sql")
}

// restore follows docs/data.md.
func restore(t *testing.T, s *shop.Shop, dir string) {
	t.Helper()
	stop(t, s.AllNodes()...)
	if s.Mode == shop.Embedded {
		servertest.Require(t, os.RemoveAll(s.Settings[stack.DataDir]))
		servertest.Require(t, os.CopyFS(s.Settings[stack.DataDir], os.DirFS(filepath.Join(dir, "data"))))
	} else {
		name := database(t, s).DBName
		client(t, s, []byte("DROP DATABASE "+name+"; CREATE DATABASE "+name), "mysql")
		client(t, s, read(t, dir, "dump.sql"), "mysql")
		emptyRedis(t, s)
		deleteQueues(t, s)
	}
	s.Restart(t, s.AllNodes()...)
}

func emptyRedis(t *testing.T, s *shop.Shop) {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: s.Redis.Port.Addr()})
	defer client.Close()
	servertest.Require(t, client.FlushDB(t.Context()).Err())
}

func deleteQueues(t *testing.T, s *shop.Shop) {
	t.Helper()
	channel := openChannel(t, s)
	names := []string{"flashsale.v1.dead"}
	for partition := range queue.Partitions {
		names = append(names, queue.Name(partition))
	}
	for _, name := range names {
		_, err := channel.QueueDelete(name, false, false, false)
		servertest.Require(t, err)
	}
}

func database(t *testing.T, s *shop.Shop) *mysql.Config {
	t.Helper()
	config, err := mysql.ParseDSN(s.Settings[stack.MySQLDSN])
	servertest.Require(t, err)
	return config
}

// client runs one of MySQL's programs on the shop's database.
func client(t *testing.T, s *shop.Shop, input []byte, program string, args ...string) []byte {
	t.Helper()
	config := database(t, s)
	host, port, err := net.SplitHostPort(config.Addr)
	servertest.Require(t, err)
	login := []string{"--no-defaults", "--host=" + host, "--port=" + port, "--user=" + config.User}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, slices.Concat(login, args, []string{config.DBName})...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return output
}

// openOrders opens the order service's tables beside the shop. The caller closes them.
func openOrders(t *testing.T, s *shop.Shop) *sqldb.DB {
	t.Helper()
	if s.Mode == shop.Embedded {
		db, err := sqldb.OpenSQLite(filepath.Join(s.Settings[stack.DataDir], "order.db"))
		servertest.Require(t, err)
		return db
	}
	db, err := sqldb.OpenMySQL(s.Settings[stack.MySQLDSN], nil)
	servertest.Require(t, err)
	return db
}

func openChannel(t *testing.T, s *shop.Shop) *amqp.Channel {
	t.Helper()
	conn, err := amqp.Dial(s.Settings[stack.AMQPURL])
	servertest.Require(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	channel, err := conn.Channel()
	servertest.Require(t, err)
	return channel
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	servertest.Require(t, err)
	return content
}

func write(t *testing.T, content []byte, path ...string) {
	t.Helper()
	file := filepath.Join(path...)
	servertest.Require(t, os.MkdirAll(filepath.Dir(file), 0o755))
	servertest.Require(t, os.WriteFile(file, content, 0o644))
}
