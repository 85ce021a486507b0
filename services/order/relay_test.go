package order

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func (w *world) awaitEmptyOutbox() {
	servertest.Await(w.t, "the outbox is empty", func() bool { return must(w.service.relay.Oldest(w.t.Context()))(w.t) == 0 })
}

func TestExpiredUnitsReachTheWorker(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		wins := crowd(2500)
		w.store(wins...)
		w.run(w.node)
		w.pass(holdSeconds * time.Second)

		servertest.Await(t, "every unit is free", func() bool { return w.taken() == 0 })
		w.awaitEmptyOutbox()
		for _, win := range wins {
			holding := w.queue.find(win.OrderId, pb.State_STATE_EXPIRED)
			same(t, "units", holding.GetUnits(), win.Units)
			equal(t, "restocked", holding.Restocked, true)
			equal(t, "version", holding.Version, 2)
		}
	})
}

func TestAnotherNodeSendsWhatAFrozenOneCannot(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var frozen atomic.Bool
		w.queue.before = func(ctx context.Context, _ string) error {
			frozen.Store(true)
			<-ctx.Done()
			return ctx.Err()
		}
		w.run(w.node)
		inFlight, behind := w.hold("ann", 1), w.hold("bob", 2)
		w.cancel(inFlight)
		servertest.Await(t, "the first node is stuck", frozen.Load)
		w.cancel(behind)

		other := w.newNode(Config{})
		w.run(other)
		w.awaitEmptyOutbox()
		for _, ref := range []*pb.OrderRef{inFlight, behind} {
			equal(t, "restocked", other.queue.find(ref.OrderId, pb.State_STATE_CANCELLED).GetRestocked(), true)
		}
	})
}

func TestASaleWhoseQueueIsFullHoldsUpNoOtherAndNotTheFeed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var drained atomic.Bool
		w.queue.before = func(_ context.Context, saleID string) error {
			if saleID == "flooded" && !drained.Load() {
				return problem.Busy("the queue is full")
			}
			return nil
		}
		stuck := crowd(70)
		w.storeIn(newTerms("flooded"), stuck...)
		for _, win := range stuck {
			w.cancel(&pb.OrderRef{OrderId: win.OrderId})
		}
		ref := w.hold("ann", 1)
		w.cancel(ref)
		w.run(w.node)

		servertest.Await(t, "the other sale's unit returns", func() bool { return w.queue.find(ref.OrderId, pb.State_STATE_CANCELLED) != nil })
		equal(t, "events", len(w.eventTypes()), 71)
		w.pass(time.Minute)
		equal(t, "a minute of lag shows", w.gauge(w.node, "flashsale_outbox_lag_seconds") >= 60, true)

		drained.Store(true)
		w.awaitEmptyOutbox()
		for _, win := range stuck {
			equal(t, "restocked", w.queue.find(win.OrderId, pb.State_STATE_CANCELLED).GetRestocked(), true)
		}
		equal(t, "lag", w.gauge(w.node, "flashsale_outbox_lag_seconds"), 0)
	})
}
