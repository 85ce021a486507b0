package queue

import (
	"context"
	"slices"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	pb "example.com/flashsale/proto/flashsale/v1"
)

const maxListed = 1000

// CountDeadLetters implements Graveyard.
func (b *Broker) CountDeadLetters(ctx context.Context) (count int, err error) {
	err = b.visitGraveyard(ctx, func(_ *outlet, waiting int) error {
		count = waiting
		return nil
	})
	return count, err
}

// ListDeadLetters implements Graveyard.
func (b *Broker) ListDeadLetters(ctx context.Context) (letters []*pb.DeadLetter, err error) {
	err = b.visitGraveyard(ctx, func(out *outlet, waiting int) error {
		return eachDeadLetter(out, min(waiting, maxListed), func(delivery amqp.Delivery) error {
			letters = append(letters, describe(delivery))
			return nil
		})
	})
	return letters, err
}

// ReplayDeadLetters implements Graveyard.
func (b *Broker) ReplayDeadLetters(ctx context.Context, discardUndecodable bool) (*pb.ReplayDeadLettersResponse, error) {
	var done pb.ReplayDeadLettersResponse
	err := b.visitGraveyard(ctx, func(out *outlet, waiting int) error {
		return eachDeadLetter(out, waiting, func(delivery amqp.Delivery) error {
			work, undecodable := decode(delivery.Body)
			switch {
			case undecodable == nil:
				if err := out.send(ctx, Name(Partition(work[0].SaleId)), delivery.Body); err != nil {
					return err
				}
				done.Replayed++
			case discardUndecodable:
				done.Discarded++
			default:
				return nil
			}
			return delivery.Ack(false)
		})
	})
	return &done, err
}

// visitGraveyard has a connection of its own, whose closing puts back whatever was not acknowledged.
func (b *Broker) visitGraveyard(ctx context.Context, visit func(out *outlet, waiting int) error) error {
	return b.connected("dead letters", func(conn *amqp.Connection) error {
		defer context.AfterFunc(ctx, func() { hangUp(conn) })()
		out, err := newOutlet(conn)
		if err != nil {
			return err
		}
		queue, err := out.channel.QueueDeclarePassive(deadLetterQueue, true, false, false, false, nil)
		if err != nil {
			return err
		}
		return visit(out, queue.Messages)
	})
}

func eachDeadLetter(out *outlet, count int, handle func(amqp.Delivery) error) error {
	for range count {
		delivery, found, err := out.channel.Get(deadLetterQueue, false)
		if err != nil || !found {
			return err
		}
		if err := handle(delivery); err != nil {
			return err
		}
	}
	return nil
}

func describe(delivery amqp.Delivery) *pb.DeadLetter {
	letter := &pb.DeadLetter{SizeBytes: int32(len(delivery.Body))}
	if deaths, _ := delivery.Headers["x-death"].([]any); len(deaths) > 0 {
		last, _ := deaths[0].(amqp.Table)
		letter.Queue, _ = last["queue"].(string)
		letter.Reason, _ = last["reason"].(string)
		if at, ok := last["time"].(time.Time); ok {
			letter.AtMs = at.UnixMilli()
		}
	}
	work, err := decode(delivery.Body)
	if err != nil {
		letter.Reason = "undecodable"
	}
	for _, one := range work {
		letter.SaleIds = append(letter.SaleIds, one.SaleId)
	}
	slices.Sort(letter.SaleIds)
	letter.SaleIds = slices.Compact(letter.SaleIds)
	return letter
}
