package order

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/flashsale/internal/servers/servertest"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func verdicts(results []*pb.WinResult) (names []string) {
	for _, result := range results {
		names = append(names, strings.TrimPrefix(result.Verdict.String(), "VERDICT_"))
	}
	return names
}

// crowd is a win for each of some shoppers, with a unit each.
func crowd(size int) (wins []*pb.Win) {
	for i := range size {
		wins = append(wins, newWin(fmt.Sprint("shopper-", i), int64(i+1)))
	}
	return wins
}

func TestEachWinOfABatchGetsItsOwnVerdict(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		first := newWin("ann", 1, 2)
		w.store(first)
		fresh, noID := newWin("bob", 3), newWin("eve", 9)
		noID.OrderId = "o1"

		results := w.store(first, newWin("ann", 3, 4), fresh, fresh, newWin("cat", 2, 5), newWin("dan", 6, 6),
			newWin("dan", w.terms.BaseStock+1), noID, newWin("", 10), newWin("fay"), newWin("Ann", 7), newWin("ann ", 8))

		same(t, "verdicts", verdicts(results), strings.Fields(
			"EXISTS HOLDS_ANOTHER STORED EXISTS UNITS_TAKEN UNITS_TAKEN UNITS_TAKEN MALFORMED MALFORMED MALFORMED STORED STORED"))
		equal(t, "the order that ann holds", results[1].Holding.OrderId, first.OrderId)
		for i, free := range [][]int64{nil, {4}, nil, nil, {5}, {6}, nil, {9}, {10}} {
			same(t, fmt.Sprint("free units of win ", i), results[i].FreeUnits, free)
		}
		equal(t, "units taken", w.taken(), 5)
		same(t, "events of plain holds", w.eventTypes(), nil)
		w.audit()
	})
}

func TestAShopperWinsTwiceAtMostAndReplaysChangeNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		wins := []*pb.Win{newWin("ann", 1), newWin("ann", 1)}
		for i, win := range wins {
			equal(t, "attempt", w.store(win)[0].Holding.Attempt, int32(i+1))
			w.pass(holdSeconds * time.Second)
			w.sweep()
		}

		results := w.store(wins[0], newWin("ann", 2))
		same(t, "verdicts", verdicts(results), []string{"EXISTS", "LIMIT_REACHED"})
		equal(t, "state of the replayed win", results[0].Holding.State, pb.State_STATE_EXPIRED)
		equal(t, "restocked", results[0].Holding.Restocked, true)
		equal(t, "units taken", w.taken(), 0)

		holdings := must(w.GetHoldings(t.Context(), &pb.GetHoldingsRequest{SaleId: "sale", UserIds: []string{"nobody", "ann"}}))(t).Holdings
		equal(t, "holdings", len(holdings), 1)
		equal(t, "latest order", holdings[0].OrderId, wins[1].OrderId)
		equal(t, "verdict in another sale", w.storeIn(newTerms("other"), newWin("ann", 1))[0].Verdict, pb.Verdict_VERDICT_STORED)
	})
}

func TestRivalWorkersSellEachUnitOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const units = 1200
		var (
			stored atomic.Int64
			calls  []func() error
		)
		for worker := range 4 {
			wins := crowd(units)
			for i, win := range wins {
				win.UserId = fmt.Sprint("shopper-", i+worker*units/2)
			}
			calls = append(calls, func() error {
				response, err := w.StoreWins(t.Context(), &pb.StoreWinsRequest{Sales: []*pb.SaleWins{{Terms: w.terms, Wins: wins}}})
				for _, sale := range response.GetSales() {
					for _, result := range sale.Results {
						if result.Verdict == pb.Verdict_VERDICT_STORED {
							stored.Add(1)
						}
					}
				}
				return err
			})
		}
		together(t, calls...)

		equal(t, "wins stored", stored.Load(), units)
		equal(t, "units held", must(w.GetLedger(t.Context(), &pb.GetLedgerRequest{SaleId: "sale"}))(t).Held, units)
		w.audit()
	})
}

func TestAutomaticCheckoutNeedsADefaultAddress(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.terms.Checkout = pb.Checkout_CHECKOUT_AUTO
		w.address("ann", "1 Lake Road")
		ann, bob := w.get(w.hold("ann", 1)), w.get(w.hold("bob", 2))

		w.wantState(ann, pb.State_STATE_UNPAID)
		equal(t, "address", ann.Order.Address.Address, "1 Lake Road")
		equal(t, "time to pay", ann.Order.ExpiresAtMs-ann.Order.CreatedAtMs, paySeconds*1000)
		equal(t, "version", ann.Order.Version, 1)
		w.wantState(bob, pb.State_STATE_HELD)
		same(t, "events", w.eventTypes(), []string{"order.unpaid"})
	})
}

func TestAWinFromTheLineComesFirstAndIsAnnounced(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		waiter, stranger := newWin("ann", 1), newWin("cat", 2)
		waiter.FromLine, stranger.FromLine = true, true
		entry := &pb.Entry{Id: pb.EntryID(waiter.OrderId), UserId: "ann", Quantity: 1, Price: price}
		must(w.JoinLine(t.Context(), &pb.JoinLineRequest{Terms: w.terms, Admissions: []*pb.Admission{{Entries: []*pb.Entry{entry}, AtMs: w.now().UnixMilli()}}}))(t)

		same(t, "while ann waits", verdicts(w.store(newWin("bob", 1), stranger)), []string{"LINE_FIRST", "NOT_IN_LINE"})
		same(t, "ann's turn", verdicts(w.store(waiter)), []string{"STORED"})
		same(t, "afterwards", verdicts(w.store(waiter, newWin("bob", 2))), []string{"EXISTS", "STORED"})

		same(t, "events", w.eventTypes(), []string{"order.held"})
		w.run(w.node)
		servertest.Await(t, "the worker hears of the win", func() bool { return w.queue.find(waiter.OrderId, pb.State_STATE_HELD) != nil })
	})
}
