// Package feed puts the stored events in one gapless sequence, reads it and prunes it.
//
// A transaction stores its events as one row with no number. Numbers are given afterwards, under one lock
// and only to rows that have committed. So a row that commits late gets a late number, and no reader who
// has gone ahead can miss it.
package feed

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"
	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/record"
)

// Feed is one node's view of the sequence.
type Feed struct {
	store *record.Store
}

// New makes a feed.
func New(store *record.Store) *Feed { return &Feed{store: store} }

// Bounds says which events the feed holds: those after Pruned, up to Head.
type Bounds struct{ Pruned, Head int64 }

// batch is a row of order_events. Its events are numbered up to LastEvent, which is 0 until then.
type batch struct {
	ID, CreatedAt, Size, LastEvent int64
	Body                           []byte
}

func batches(tx *gorm.DB) *gorm.DB { return tx.Table("order_events") }

func readBounds(tx *gorm.DB) (bounds Bounds, err error) {
	err = tx.Table("order_feed").Where("id = 1").Take(&bounds).Error
	return bounds, err
}

// Bounds numbers whatever has committed, and then gives the bounds.
func (f *Feed) Bounds(ctx context.Context) (Bounds, error) {
	if _, err := f.Number(ctx); err != nil {
		return Bounds{}, err
	}
	return readBounds(f.store.Read(ctx))
}

// Page is a reader's next events, and the place to go on from. With no place, it starts at the oldest
// event. A reader whose place is not in the feed is refused, rather than left to skip events unawares.
func (f *Feed) Page(ctx context.Context, after *int64, limit int) (events []*pb.Event, last int64, err error) {
	bounds, err := f.Bounds(ctx)
	if err != nil {
		return nil, 0, err
	}
	if last = bounds.Pruned; after != nil {
		last = *after
	}
	if last < 0 || last > bounds.Head {
		return nil, 0, problem.Invalid("cursor is ahead of the feed, as after a restored backup; start again without one")
	}
	if events, err = f.Read(ctx, last, limit); err != nil {
		return nil, 0, err
	}
	pruned := last < bounds.Pruned || len(events) > 0 && events[0].Sequence != last+1
	if after != nil && pruned {
		return nil, 0, problem.Conflict("the events after this cursor have passed their retention; start again without one")
	}
	if len(events) > 0 {
		last = events[len(events)-1].Sequence
	}
	return events, last, nil
}

// Read gives the events that there are of the limit numbers after the given one, with their addresses.
func (f *Feed) Read(ctx context.Context, after int64, limit int) ([]*pb.Event, error) {
	db, upTo := f.store.Read(ctx), after+int64(limit)
	// The range ends with the row that holds the last event wanted.
	end := batches(db).Select("MIN(last_event)").Where("last_event >= ?", upTo)
	var ends []int64
	if err := db.Raw("SELECT COALESCE((?), ?)", end, upTo).Scan(&ends).Error; err != nil {
		return nil, err
	}
	var rows []batch
	if err := batches(db).Where("last_event > ? AND last_event <= ?", after, ends[0]).Order("last_event").Find(&rows).Error; err != nil {
		return nil, err
	}

	var events []*pb.Event
	for _, row := range rows {
		var stored pb.EventBatch
		if err := proto.Unmarshal(row.Body, &stored); err != nil {
			return nil, fmt.Errorf("events row %d: %w", row.ID, err)
		}
		for i, event := range stored.Events {
			if event.Sequence = row.LastEvent - row.Size + 1 + int64(i); event.Sequence > after && event.Sequence <= upTo {
				events = append(events, event)
			}
		}
	}
	return events, addAddresses(db, events)
}

func addAddresses(tx *gorm.DB, events []*pb.Event) error {
	var confirmed []string
	for _, event := range events {
		if event.Order.Address != nil {
			confirmed = append(confirmed, event.Order.Id)
		}
	}
	addresses, err := record.Addresses(tx, confirmed)
	for _, event := range events {
		if event.Order.Address != nil {
			event.Order.Address = addresses[event.Order.Id]
		}
	}
	return err
}
