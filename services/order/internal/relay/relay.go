// Package relay sends the outbox to the worker. A row goes only once the queue has all of it, so a change
// may arrive twice but is never lost.
//
// A node sends its own rows the moment that they commit, with no claim to write. Rows that fail, and
// those of a node that is dead or frozen, fall to a second loop on every node, so they hold up no fresh
// ones. No lock or transaction is open while the queue is waited for.
package relay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"
	"gorm.io/gorm"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/record"
)

const (
	pollInterval = 250 * time.Millisecond
	rowsPerPass  = 32
	salesAtOnce  = 256
)

type row struct {
	ID   string
	Body []byte
}

// Relay is one node's sender.
type Relay struct {
	store *record.Store
	queue queue.Publisher
}

// New makes a relay.
func New(store *record.Store, publisher queue.Publisher) *Relay {
	return &Relay{store: store, queue: publisher}
}

// Run sends until ctx ends.
func (r *Relay) Run(ctx context.Context, log *slog.Logger) {
	var loops sync.WaitGroup
	loops.Go(func() { loop.Every(ctx, log, "relay", time.Second, r.store.Outbox, r.drain(r.sendOwn)) })
	loops.Go(func() { loop.Every(ctx, log, "relay of leftovers", pollInterval, nil, r.drain(r.sendLeftovers)) })
	loops.Wait()
}

// Oldest gives the time of the oldest row that waits, or 0 if there is none.
func (r *Relay) Oldest(ctx context.Context) (int64, error) {
	var createdAt []int64
	err := r.outbox(ctx).Order("id").Limit(1).Pluck("created_at", &createdAt).Error
	return append(createdAt, 0)[0], err
}

func (r *Relay) outbox(ctx context.Context) *gorm.DB { return r.store.Read(ctx).Table("order_outbox") }

// drain repeats a pass while it finds a full page. With the queue away it does nothing, as the queue
// reports that itself.
func (r *Relay) drain(pass func(context.Context) (found int, err error)) func(context.Context) error {
	return func(ctx context.Context) error {
		for r.queue.Ready() == nil {
			if found, err := pass(ctx); err != nil || found < rowsPerPass {
				return err
			}
		}
		return nil
	}
}

func (r *Relay) sendOwn(ctx context.Context) (int, error) {
	var rows []row
	if err := r.outbox(ctx).Where("node = ?", r.store.Node).Order("id").Limit(rowsPerPass).Find(&rows).Error; err != nil {
		return 0, err
	}
	unsent, err := r.send(ctx, rows)
	return len(rows), errors.Join(err, r.postpone(ctx, unsent))
}

func (r *Relay) sendLeftovers(ctx context.Context) (int, error) {
	var rows []row
	err := r.outbox(ctx).Where("due_at <= ? AND node <> ?", r.store.Now(), r.store.Node).Order("due_at").Limit(rowsPerPass).Find(&rows).Error
	if err != nil {
		return 0, err
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	if err := r.postpone(ctx, ids); err != nil {
		return 0, err
	}
	_, err = r.send(ctx, rows)
	return len(rows), err
}

// postpone makes rows nobody's, and keeps every node off them for a moment.
func (r *Relay) postpone(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := r.store.Exec(ctx, "UPDATE order_outbox SET node = '', due_at = ? WHERE id IN ?", r.store.Now()+record.OutboxClaim.Milliseconds(), ids)
	return err
}

// parcel is one sale's share of a pass.
type parcel struct {
	holdings []*pb.Holding
	rowIDs   []string
	err      error
}

// send publishes the rows, all sales at once, and deletes those that are through. It gives the ids of the others.
func (r *Relay) send(ctx context.Context, rows []row) (unsent []string, err error) {
	parcels := map[string]*parcel{}
	for _, row := range rows {
		var delivery pb.Delivery
		if broken := proto.Unmarshal(row.Body, &delivery); broken != nil {
			unsent, err = append(unsent, row.ID), fmt.Errorf("outbox row %s: %w", row.ID, broken)
			continue
		}
		for _, work := range delivery.Work {
			if parcels[work.SaleId] == nil {
				parcels[work.SaleId] = &parcel{}
			}
			p := parcels[work.SaleId]
			p.holdings, p.rowIDs = append(p.holdings, work.GetChanges().GetHoldings()...), append(p.rowIDs, row.ID)
		}
	}

	var publishing errgroup.Group
	publishing.SetLimit(salesAtOnce)
	for saleID, p := range parcels {
		publishing.Go(func() error {
			p.err = r.publish(ctx, saleID, p.holdings)
			return p.err
		})
	}
	err = errors.Join(err, publishing.Wait())
	for _, p := range parcels {
		if p.err != nil {
			unsent = append(unsent, p.rowIDs...)
		}
	}
	slices.Sort(unsent)
	unsent = slices.Compact(unsent)

	var sent []string
	for _, row := range rows {
		if !slices.Contains(unsent, row.ID) {
			sent = append(sent, row.ID)
		}
	}
	if len(sent) > 0 {
		_, undeleted := r.store.Exec(ctx, "DELETE FROM order_outbox WHERE id IN ?", sent)
		err = errors.Join(err, undeleted)
	}
	return unsent, err
}

func (r *Relay) publish(ctx context.Context, saleID string, holdings []*pb.Holding) error {
	for part := range slices.Chunk(holdings, pb.MaxBatch) {
		work := &pb.Work{SaleId: saleID, Kind: &pb.Work_Changes{Changes: &pb.Changes{Holdings: part}}}
		if err := r.queue.Publish(ctx, work); err != nil {
			return fmt.Errorf("publish the changes of sale %s: %w", saleID, err)
		}
	}
	return nil
}
