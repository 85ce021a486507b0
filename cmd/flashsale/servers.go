package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/queue"
	"example.com/flashsale/pkg/sqldb"
	"example.com/flashsale/services/seckill"
)

// servers is the whole difference between embedded mode and real servers. What a role does not use is nil.
type servers struct {
	activityDB, orderDB *sqldb.DB
	redis               *seckill.Redis
	publisher           queue.Publisher
	consumer            queue.Consumer
	graveyard           queue.Graveyard
}

func (n *node) openServers(ctx context.Context) (s servers, err error) {
	if n.embedded() {
		return n.openEmbedded()
	}
	if n.role.usesRedis() {
		if s.redis, err = seckill.OpenRedis(n.redis, n.trust, n.sizes); err != nil {
			return s, err
		}
		n.onStop(s.redis.Close)
	}
	if n.role.usesRabbitMQ() {
		broker, err := queue.NewBroker(n.amqpURL, n.trust, n.log)
		if err != nil {
			return s, fmt.Errorf("FLASHSALE_AMQP_URL: %w", err)
		}
		s.consumer, s.graveyard = broker, broker
		if n.role != roleWorker {
			sender := broker.NewSender(n.sizes)
			n.start(func(ctx context.Context) error {
				sender.Run(ctx)
				return nil
			})
			if n.role.runs(roleSeckill) {
				sender.AwaitConnection(ctx)
			}
			s.publisher = sender
		}
	}
	if n.role.usesMySQL() {
		db, err := sqldb.OpenMySQL(n.mysqlDSN, n.trust)
		if err != nil {
			return s, fmt.Errorf("FLASHSALE_MYSQL_DSN: %w", err)
		}
		n.onStop(db.Close)
		s.activityDB, s.orderDB = db, db
		// The services begin by migrating their tables.
		return s, loop.Until(ctx, n.log, "reach MySQL", db.Ping)
	}
	return s, nil
}

func (n *node) openEmbedded() (s servers, err error) {
	if err := os.MkdirAll(n.dataDir, 0o700); err != nil {
		return s, fmt.Errorf("FLASHSALE_DATA_DIR: %w", err)
	}
	// A second process would have a Redis of its own, and neither would see the other's wins.
	lock := flock.New(filepath.Join(n.dataDir, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return s, fmt.Errorf("FLASHSALE_DATA_DIR: %w", err)
	}
	if !locked {
		return s, fmt.Errorf("FLASHSALE_DATA_DIR: another flashsale is using %s", n.dataDir)
	}
	n.onStop(lock.Unlock)

	// SQLite has one writer for each file, so with two an import does not hold up orders.
	for name, db := range map[string]**sqldb.DB{"activity.db": &s.activityDB, "order.db": &s.orderDB} {
		if *db, err = sqldb.OpenSQLite(filepath.Join(n.dataDir, name)); err != nil {
			return s, err
		}
		n.onStop((*db).Close)
	}
	if s.redis, err = seckill.StartRedis(n.sizes); err != nil {
		return s, err
	}
	n.onStop(s.redis.Close)

	local := queue.NewLocal(n.sizes)
	n.onStop(func() error {
		local.Close()
		return nil
	})
	s.publisher, s.consumer, s.graveyard = local, local, local
	return s, nil
}
