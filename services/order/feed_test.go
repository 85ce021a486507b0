package order

import (
	"testing"
	"time"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
)

func TestAReaderSkipsNoEventThatCommitsLate(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		if w.db.Dialect == sqldb.SQLite {
			t.Skip("SQLite has one writer, so no commit overtakes another")
		}
		early, late := w.hold("ann", 1), newWin("bob", 2)
		late.FromLine = true
		var cursor string
		check(t, w.db.Transact(t.Context(), func(tx *gorm.DB) error {
			err := w.service.store.Insert(tx, []*life.Order{life.Win(w.now().UnixMilli(), w.terms, late, 1, nil)})
			w.cancel(early)
			var events []*pb.Event
			events, cursor = w.events("", 0)
			equal(t, "events before the late commit", len(events), 1)
			return err
		}))

		events, _ := w.events(cursor, 0)
		equal(t, "events after it", len(events), 1)
		equal(t, "order", events[0].Order.Id, late.OrderId)
		equal(t, "sequence", events[0].Sequence, 2)
	})
}

func TestNodesNumberEventsWithoutGapsAndInEachOrdersOrder(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		other, wins := w.newNode(Config{}), crowd(60)
		w.store(wins...)
		var calls []func() error
		for i, win := range wins {
			n, ref := []*node{w.node, other}[i%2], &pb.OrderRef{OrderId: win.OrderId}
			calls = append(calls, func() error {
				_, err := n.CancelOrders(t.Context(), &pb.CancelOrdersRequest{Orders: []*pb.OrderRef{ref}})
				return err
			}, func() error {
				_, err := n.ApplyPayments(t.Context(), &pb.ApplyPaymentsRequest{Payments: []*pb.Payment{notice(win.OrderId, ref, price)}})
				return err
			}, func() error { return n.service.numberEvents(t.Context()) })
		}
		together(t, calls...)

		events, _ := w.events("", 7)
		versions, ids := map[string]int32{}, map[string]bool{}
		for i, event := range events {
			equal(t, "sequence", event.Sequence, int64(i+1))
			equal(t, "the version does not fall", event.Order.Version >= versions[event.Order.Id], true)
			versions[event.Order.Id], ids[event.Id] = event.Order.Version, true
		}
		equal(t, "distinct ids", len(ids), len(events))
		for _, win := range wins {
			equal(t, "last version", versions[win.OrderId], 3)
		}
	})
}

func TestOldEventsGoAndAReaderWhoMissedThemIsTold(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		_, start := w.events("", 0)
		w.cancel(w.hold("ann", 1))
		_, caughtUp := w.events(start, 0)
		w.pass(defaultEventRetention - time.Hour)
		check(t, w.service.pruneEvents(t.Context()))
		w.unpaid("bob", 2)
		same(t, "events within their retention", w.eventTypes(), []string{"order.cancelled", "order.unpaid"})

		w.pass(2 * time.Hour)
		check(t, w.service.pruneEvents(t.Context()))
		same(t, "events after it", w.eventTypes(), []string{"order.unpaid"})
		events, _ := w.events(caughtUp, 0)
		equal(t, "events for a reader who kept up", len(events), 1)
		for cursor, want := range map[string]pb.Code{
			start: pb.Code_CODE_CONFLICT, paging.Cursor(3): pb.Code_CODE_INVALID_REQUEST, "nonsense": pb.Code_CODE_INVALID_REQUEST,
		} {
			_, err := w.ListEvents(t.Context(), &pb.ListEventsRequest{Page: &pb.Page{Cursor: cursor}})
			wantProblem(t, err, want)
		}
	})
}
