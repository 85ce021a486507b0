package webhook

import (
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// maxRetryWait is the longest between two tries of one event. They go on for as long as the feed keeps it.
const maxRetryWait = 15 * time.Minute

type retryRow struct {
	Receiver string
	Sequence int64
	Failures int
	DueAt    int64
}

func (retryRow) TableName() string { return "order_retries" }

func (r *receiver) retries(ctx context.Context) *gorm.DB {
	return r.store.Read(ctx).Model(&retryRow{}).Where("receiver = ?", r.id)
}

func (r *receiver) retryAt(failures int) int64 {
	return r.store.Now() + doubling(failures, maxRetryWait)
}

// sendRetries posts a page of the events that failed before and are due again.
func (r *receiver) sendRetries(ctx context.Context) ([]attempt, error) {
	var due []retryRow
	if err := r.retries(ctx).Where("due_at <= ?", r.store.Now()).Order("due_at").Limit(pageSize).Find(&due).Error; err != nil || len(due) == 0 {
		return nil, err
	}
	failures := make(map[int64]int, len(due))
	for _, row := range due {
		failures[row.Sequence] = row.Failures
	}
	events, err := r.pick(ctx, slices.Sorted(maps.Keys(failures)))
	if err != nil {
		return nil, err
	}
	if len(events) < len(due) {
		r.abandon(ctx, len(due)-len(events))
	}

	attempts := r.sender.sendAll(ctx, events)
	failed, _ := summarize(attempts)
	again := map[int][]int64{}
	for _, a := range failed {
		count := failures[a.event.Sequence] + 1
		again[count] = append(again[count], a.event.Sequence)
		delete(failures, a.event.Sequence)
	}
	finished := slices.Collect(maps.Keys(failures))
	return attempts, r.store.Transact(ctx, func(tx *gorm.DB) error {
		for count, sequences := range again {
			err := tx.Exec("UPDATE order_retries SET failures = ?, due_at = ? WHERE receiver = ? AND sequence IN ?", count, r.retryAt(count), r.id, sequences).Error
			if err != nil {
				return err
			}
		}
		if len(finished) == 0 {
			return nil
		}
		return tx.Exec("DELETE FROM order_retries WHERE receiver = ? AND sequence IN ?", r.id, finished).Error
	})
}

// pick reads those of the events, given in rising order, that the feed still has. Neighbours share a read.
func (r *receiver) pick(ctx context.Context, sequences []int64) (picked []*pb.Event, err error) {
	for len(sequences) > 0 {
		near, _ := slices.BinarySearch(sequences, sequences[0]+pageSize)
		events, err := r.feed.Read(ctx, sequences[0]-1, int(sequences[near-1]-sequences[0]+1))
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			if slices.Contains(sequences[:near], event.Sequence) {
				picked = append(picked, event)
			}
		}
		sequences = sequences[near:]
	}
	return picked, nil
}
