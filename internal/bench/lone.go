package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"gorm.io/gorm"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/bench/load"
	"example.com/flashsale/pkg/sqldb"
)

const loneTries = 500

func (b *bench) lone(ctx context.Context) error {
	crowd := b.crowd[:min(loneTries, len(b.crowd))]
	s, err := b.publish(ctx, len(crowd), api.SaleInput{})
	if err != nil {
		return err
	}
	all := entrants(crowd, s)
	if err := b.getCodes(ctx, all); err != nil {
		return err
	}
	result, err := b.drive(ctx, "lone", load.Load{Connections: 1, Count: len(all), Script: func(conn *load.Conn, i int) error { return all[i].win(conn) }})
	if err != nil {
		return err
	}
	figure, against := sample{value: inMilliseconds(result.P50), p99: result.P99}, alone
	if b.mysqlDSN != "" && b.amqpURL != "" {
		confirm, confirmErr := b.timeConfirm(ctx)
		commit, commitErr := b.timeCommit(ctx)
		if err := errors.Join(confirmErr, commitErr); err != nil {
			return fmt.Errorf("time the servers: %w", err)
		}
		figure.baseline, against = inMilliseconds(confirm+commit), ofServers
	}
	b.note("lone shopper: entry to held", milliseconds, against, figure)
	return nil
}

func medianTime(tries int, do func(i int) error) (time.Duration, error) {
	took := make([]time.Duration, tries)
	for i := range took {
		began := time.Now()
		if err := do(i); err != nil {
			return 0, err
		}
		took[i] = time.Since(began)
	}
	slices.Sort(took)
	return took[tries/2], nil
}

// timeConfirm publishes to a quorum queue of its own.
func (b *bench) timeConfirm(ctx context.Context) (took time.Duration, err error) {
	url, _, _ := strings.Cut(b.amqpURL, ",")
	conn, err := amqp.Dial(url)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	channel, err := conn.Channel()
	if err != nil {
		return 0, err
	}
	queue, err := channel.QueueDeclare("flashsale.bench."+b.name, true, false, false, false, amqp.Table{amqp.QueueTypeArg: amqp.QueueTypeQuorum})
	if err = errors.Join(err, channel.Confirm(false)); err != nil {
		return 0, err
	}
	defer func() { _, _ = channel.QueueDelete(queue.Name, false, false, false) }()
	return medianTime(loneTries, func(int) error {
		confirm, err := channel.PublishWithDeferredConfirmWithContext(ctx, "", queue.Name, false, false, amqp.Publishing{DeliveryMode: amqp.Persistent, Body: make([]byte, 100)})
		if err == nil {
			_, err = confirm.WaitContext(ctx)
		}
		return err
	})
}

// timeCommit inserts single rows into a table of its own.
func (b *bench) timeCommit(ctx context.Context) (took time.Duration, err error) {
	db, err := sqldb.OpenMySQL(b.mysqlDSN, nil)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	table := "bench_" + b.name
	if err := db.Read(ctx).Exec("CREATE TABLE " + table + " (id INT PRIMARY KEY)").Error; err != nil {
		return 0, err
	}
	defer db.Read(ctx).Exec("DROP TABLE " + table)
	return medianTime(loneTries, func(i int) error {
		return db.Transact(ctx, func(tx *gorm.DB) error { return tx.Exec("INSERT INTO "+table+" VALUES (?)", i).Error })
	})
}
