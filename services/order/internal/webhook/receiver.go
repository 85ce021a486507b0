package webhook

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/services/order/internal/feed"
	"example.com/flashsale/services/order/internal/record"
)

const (
	pollInterval = 500 * time.Millisecond
	// A lease only keeps down repeats. Nothing is lost if two nodes believe that they hold it.
	leaseLength  = 5 * time.Second
	leaseRenewal = time.Second
	pageSize     = 128
	// maxPause is how long a receiver that is down waits, at most, to be tried again.
	maxPause = time.Minute
)

type receiverRow struct {
	ID         string
	Sent       int64
	Node       string
	LeaseUntil int64
}

func (receiverRow) TableName() string { return "order_receivers" }

type receiver struct {
	id, label  string
	store      *record.Store
	feed       *feed.Feed
	sender     *sender
	log        *slog.Logger
	bell       loop.Bell
	leaseUntil atomic.Int64
}

func (r *receiver) run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { loop.Every(ctx, r.log, "webhook lease", leaseRenewal, nil, r.renewLease) })
	loops.Go(func() { loop.Every(ctx, r.log, "webhooks", pollInterval, r.bell, r.paced(r.sendNew)) })
	loops.Go(func() { loop.Every(ctx, r.log, "webhook retries", pollInterval, nil, r.paced(r.sendRetries)) })
	loops.Wait()
	r.sender.client.CloseIdleConnections()
}

func (r *receiver) renewLease(ctx context.Context) error {
	now := r.store.Now()
	until := now + leaseLength.Milliseconds()
	held, err := r.store.Exec(ctx, "UPDATE order_receivers SET node = ?, lease_until = ? WHERE id = ? AND (node = ? OR lease_until <= ?)",
		r.store.Node, until, r.id, r.store.Node, now)
	if held > 0 {
		r.leaseUntil.Store(until)
	}
	return err
}

// paced repeats a round while it has work and this node has the lease. After a round that found the
// receiver down, it pauses for longer each time.
func (r *receiver) paced(round func(context.Context) ([]attempt, error)) func(context.Context) error {
	var (
		downRounds int
		resumeAt   int64
	)
	return func(ctx context.Context) error {
		for now := r.store.Now(); now >= resumeAt && now < r.leaseUntil.Load(); now = r.store.Now() {
			attempts, err := round(ctx)
			if err != nil || len(attempts) == 0 {
				return err
			}
			failed, down := summarize(attempts)
			if len(failed) > 0 {
				r.log.WarnContext(ctx, "webhooks were not accepted, and will be sent again",
					"events", len(failed), "first", failed[0].event.Id, "error", failed[0].err)
			}
			if down {
				downRounds++
				resumeAt = r.store.Now() + doubling(downRounds, maxPause)
			} else {
				downRounds = 0
			}
		}
		return nil
	}
}

// doubling is the wait after some failures, in milliseconds: a second, then twice as long each time.
func doubling(failures int, longest time.Duration) int64 {
	return min(time.Second<<min(failures-1, 20), longest).Milliseconds()
}

func (r *receiver) sent(ctx context.Context) (int64, error) {
	row := receiverRow{ID: r.id}
	err := r.store.Read(ctx).Take(&row).Error
	return row.Sent, err
}

// sendNew posts the next page of the feed, and moves past it.
func (r *receiver) sendNew(ctx context.Context) ([]attempt, error) {
	sent, err := r.sent(ctx)
	if err != nil {
		return nil, err
	}
	events, err := r.feed.Read(ctx, sent, pageSize)
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, r.skipPruned(ctx, sent)
	}
	attempts := r.sender.sendAll(ctx, events)
	failed, _ := summarize(attempts)
	return attempts, r.store.Transact(ctx, func(tx *gorm.DB) error {
		moved := tx.Model(&receiverRow{ID: r.id}).Where("sent = ?", sent).Update("sent", events[len(events)-1].Sequence)
		if moved.Error != nil || moved.RowsAffected == 0 || len(failed) == 0 {
			return moved.Error // if no row moved, another node has dealt with this page
		}
		retries := make([]retryRow, len(failed))
		for i, a := range failed {
			retries[i] = retryRow{Receiver: r.id, Sequence: a.event.Sequence, Failures: 1, DueAt: r.retryAt(1)}
		}
		return tx.Create(retries).Error
	})
}

// skipPruned moves on a receiver that was out of the settings for longer than events are kept.
func (r *receiver) skipPruned(ctx context.Context, sent int64) error {
	bounds, err := r.feed.Bounds(ctx)
	if err == nil && sent < bounds.Pruned {
		r.abandon(ctx, int(bounds.Pruned-sent))
		_, err = r.store.Exec(ctx, "UPDATE order_receivers SET sent = ? WHERE id = ? AND sent = ?", bounds.Pruned, r.id, sent)
	}
	return err
}

func (r *receiver) abandon(ctx context.Context, events int) {
	r.sender.attempts.WithLabelValues(string(abandoned)).Add(float64(events))
	r.log.ErrorContext(ctx, "events passed their retention before the receiver accepted them", "events", events)
}

// oldestWaiting gives the time of the oldest event that the receiver has not accepted, or else 0.
func (r *receiver) oldestWaiting(ctx context.Context) (int64, error) {
	sent, err := r.sent(ctx)
	if err != nil {
		return 0, err
	}
	var waiting []int64
	if err := r.retries(ctx).Order("sequence").Limit(1).Pluck("sequence", &waiting).Error; err != nil {
		return 0, err
	}
	events, err := r.feed.Read(ctx, append(waiting, sent+1)[0]-1, 1)
	if len(events) == 0 {
		return 0, err
	}
	return events[0].AtMs, err
}
