// Package servertest gives a test its own database, Redis and virtual host on real servers.
//
// A package that uses MySQL or AMQP declares
//
//	func TestMain(m *testing.M) { servertest.Main(m) }
//
// Under make test all packages share one MariaDB and one RabbitMQ. A plain go test starts what it
// needs on first use. Where a server is not installed the test is skipped, or fails under CI=true.
package servertest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"example.com/flashsale/internal/servers"
)

// pool is set by Main. It is a global because TestMain can hand nothing to the tests.
var pool *servers.Pool

// Runner is a *testing.M, or something that wraps one.
type Runner interface{ Run() int }

// Main runs the tests, ends the servers that they started, and exits.
func Main(m Runner) { os.Exit(Run(m)) }

// Run is Main for a TestMain that has more to do. It returns the exit code.
func Run(m Runner) int {
	pool = servers.InheritedPool()
	code := m.Run()
	if err := pool.Close(); err != nil {
		fmt.Fprintln(os.Stderr, "servertest:", err)
		return 1
	}
	return code
}

// Pool returns the servers that the package's tests share.
func Pool(t testing.TB) *servers.Pool {
	t.Helper()
	if pool == nil {
		t.Fatal("servertest: this package needs func TestMain(m *testing.M) { servertest.Main(m) }")
	}
	return pool
}

// MySQL returns the DSN of an empty database, which is dropped after the test.
func MySQL(t testing.TB) string {
	t.Helper()
	databases, err := Pool(t).Databases(t.Context())
	Require(t, err)
	return databases.DSN(borrow(t, databases))
}

// AMQP returns the URL of an empty virtual host, which is dropped after the test.
func AMQP(t testing.TB) string {
	t.Helper()
	vhosts, err := Pool(t).VHosts(t.Context())
	Require(t, err)
	return vhosts.URL(borrow(t, vhosts))
}

// Redis returns the URL of a Redis server that belongs to the test alone.
func Redis(t testing.TB) string {
	t.Helper()
	return RedisServer(t).URL()
}

// RedisServer starts a Redis that the test may break, with the given extra lines of redis.conf.
func RedisServer(t testing.TB, config ...string) *servers.Redis {
	t.Helper()
	return Own(t, func(ctx context.Context) (*servers.Redis, error) { return servers.StartRedis(ctx, config...) })
}

// Own starts a server that the test may break, and closes it afterwards:
//
//	broker := servertest.Own(t, servers.StartRabbitMQ)
func Own[S interface{ Close() error }](t testing.TB, start func(context.Context) (S, error)) S {
	t.Helper()
	server, err := start(t.Context())
	Require(t, err)
	cleanUp(t, server.Close)
	return server
}

// Require ends the test on an error. A server that is not installed only skips it, except in CI.
func Require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, servers.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skipf("needs a real server: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func borrow(t testing.TB, server servers.Namespaces) string {
	t.Helper()
	name, release, err := servers.Lease(t.Context(), server)
	Require(t, err)
	cleanUp(t, release)
	return name
}

func cleanUp(t testing.TB, release func() error) {
	t.Cleanup(func() {
		if err := release(); err != nil {
			t.Error(err)
		}
	})
}
