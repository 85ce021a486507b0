package servertest_test

import (
	"database/sql"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"

	"example.com/flashsale/internal/servers/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestEachDatabaseIsEmpty(t *testing.T) {
	t.Parallel()
	for range 2 {
		db, err := sql.Open("mysql", servertest.MySQL(t))
		servertest.Require(t, err)
		t.Cleanup(func() { _ = db.Close() })
		if _, err := db.ExecContext(t.Context(), "CREATE TABLE units (n INT)"); err != nil {
			t.Errorf("create a table in a fresh database: %v", err)
		}
	}
}

func TestEachVirtualHostIsEmpty(t *testing.T) {
	t.Parallel()
	// Within one virtual host, the second declaration would be refused.
	for _, kind := range []string{"quorum", "classic"} {
		conn, err := amqp.Dial(servertest.AMQP(t))
		servertest.Require(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		channel, err := conn.Channel()
		servertest.Require(t, err)
		if _, err := channel.QueueDeclare("entries", true, false, false, false, amqp.Table{"x-queue-type": kind}); err != nil {
			t.Errorf("declare a %s queue in a fresh virtual host: %v", kind, err)
		}
	}
}

func TestRedisComesBackOnItsPortAndData(t *testing.T) {
	t.Parallel()
	server := servertest.RedisServer(t)
	client := redis.NewClient(&redis.Options{Addr: server.Port.Addr()})
	defer client.Close()
	servertest.Require(t, client.Set(t.Context(), "saved", 1, 0).Err())
	servertest.Require(t, client.Save(t.Context()).Err())
	servertest.Require(t, client.Set(t.Context(), "unsaved", 1, 0).Err())

	servertest.Require(t, server.Restart(t.Context()))

	keys, err := client.Keys(t.Context(), "*").Result()
	if err != nil || len(keys) != 1 || keys[0] != "saved" {
		t.Errorf("after kill -9 Redis has %v (%v), want only the saved key", keys, err)
	}
}
