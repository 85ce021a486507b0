package queue

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"example.com/flashsale/pkg/loop"
)

const (
	// RabbitMQ refuses to redeclare a queue with other arguments, so the names carry a version.
	deadLetterQueue = "flashsale.v1.dead"
	// Every lost connection counts against the limit of each message that was prefetched on it.
	deliveryLimit = 100
	// maxQueueBytes is the last bound on a backlog. seckill's own, for each sale, comes long before.
	maxQueueBytes = 1 << 30
	// The broker takes a frozen consumer's partitions away after two or three missed heartbeats.
	heartbeat    = 3 * time.Second
	dialTimeout  = 3 * time.Second
	closeTimeout = time.Second
)

// Name is the RabbitMQ queue of a partition.
func Name(partition int) string { return fmt.Sprintf("flashsale.v1.work.%02d", partition) }

// Broker is a RabbitMQ node or cluster.
type Broker struct {
	urls  []string
	trust *tls.Config
	log   *slog.Logger
	dials atomic.Uint64
	// consuming counts the partitions that have a consumer on this node, active or standing by.
	consuming atomic.Int32
}

// NewBroker takes the comma-separated URLs of the nodes, and does not connect yet. An amqps URL uses
// trust, which may be nil.
func NewBroker(urls string, trust *tls.Config, log *slog.Logger) (*Broker, error) {
	b := &Broker{trust: trust, log: log}
	for url := range strings.SplitSeq(urls, ",") {
		url = strings.TrimSpace(url)
		if _, err := amqp.ParseURI(url); err != nil {
			// The cause would quote the password.
			return nil, errors.New("each URL must look like amqp://user:password@host:5672/vhost")
		}
		b.urls = append(b.urls, url)
	}
	return b, nil
}

// keepConnected runs session on one connection after another, until ctx ends.
func (b *Broker) keepConnected(ctx context.Context, name string, session func(*amqp.Connection) error) {
	_ = loop.Until(ctx, b.log, name, func(context.Context) error {
		return b.connected(name, session)
	})
}

// connected runs session on a new connection to the next node, with the queues declared.
func (b *Broker) connected(name string, session func(*amqp.Connection) error) error {
	config := amqp.Config{
		Heartbeat:       heartbeat,
		Dial:            amqp.DefaultDial(dialTimeout),
		TLSClientConfig: b.trust.Clone(),
		Properties:      amqp.NewConnectionProperties(),
	}
	config.Properties.SetClientConnectionName("flashsale " + name)
	conn, err := amqp.DialConfig(b.urls[(b.dials.Add(1)-1)%uint64(len(b.urls))], config)
	if err != nil {
		return fmt.Errorf("connect to RabbitMQ: %w", err)
	}
	defer hangUp(conn)
	if err := declare(conn); err != nil {
		return err
	}
	return session(conn)
}

func hangUp(conn *amqp.Connection) { _ = conn.CloseDeadline(time.Now().Add(closeTimeout)) }

func declare(conn *amqp.Connection) error {
	channel, err := conn.Channel()
	if err != nil {
		return err
	}
	// Listing the dead letters counts as delivering them, which must never drop one.
	if err := declareQueue(channel, deadLetterQueue, amqp.Table{"x-delivery-limit": 1 << 30}); err != nil {
		return err
	}
	for partition := range Partitions {
		err := declareQueue(channel, Name(partition), amqp.Table{
			"x-single-active-consumer":  true,
			"x-delivery-limit":          deliveryLimit,
			"x-max-length-bytes":        maxQueueBytes,
			"x-overflow":                "reject-publish",
			"x-dead-letter-strategy":    "at-least-once",
			"x-dead-letter-exchange":    "",
			"x-dead-letter-routing-key": deadLetterQueue,
		})
		if err != nil {
			return err
		}
	}
	return channel.Close()
}

func declareQueue(channel *amqp.Channel, name string, arguments amqp.Table) error {
	// Only a quorum queue has a message on disk before it confirms it.
	arguments[amqp.QueueTypeArg] = amqp.QueueTypeQuorum
	_, err := channel.QueueDeclare(name, true, false, false, false, arguments)
	if refused, ok := errors.AsType[*amqp.Error](err); ok && refused.Code == amqp.PreconditionFailed {
		return fmt.Errorf("queue %s exists with other arguments; drain and delete it, or use another vhost: %w", name, err)
	}
	if err != nil {
		return fmt.Errorf("declare queue %s: %w", name, err)
	}
	return nil
}
