package catalogue_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
)

const (
	passedOn = pb.Code_CODE_UNSPECIFIED
	soldOut  = pb.Code_CODE_SOLD_OUT
)

// enters checks the answer to an entry, and then lets the fetches that it began finish.
func (w *world) enters(sale *catalogue.Sale, userID string, want pb.Code) {
	w.t.Helper()
	if got := w.Refusal(sale, userID, catalogue.Units, time.Now()); got != want {
		w.t.Errorf("%s gets %v, want %v", userID, got, want)
	}
	pass(60 * time.Millisecond)
}

func unchanged(*pb.Flag) {}

func TestOnlyAKnownStrangerIsToldSoldOut(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(0, "ann", "bob", "cy")
		w.enters(sale, "stranger", passedOn) // the filter has not been fetched
		w.enters(sale, "stranger", soldOut)
		w.enters(sale, "cy", passedOn)
		if got := w.Refusal(sale, "stranger", catalogue.Admission, time.Now()); got != passedOn {
			t.Errorf("a code is refused as %v while the sale is merely sold out", got)
		}

		w.push(w.flag(unchanged, "dee"))
		w.enters(sale, "dee", passedOn) // the copy is behind the flag
		w.enters(sale, "dee", passedOn)
		w.enters(sale, "ann", passedOn)
		w.enters(sale, "stranger", soldOut)
		if want := []int64{0, 2, 3}; !slices.Equal(w.holderOffsets, want) {
			t.Errorf("the filter was fetched from %v, want %v", w.holderOffsets, want)
		}
	})
}

func TestFilterIsFetchedOnlyForARefusalAndDroppedWhenIdle(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(1, "ann")
		w.enters(sale, "stranger", passedOn)
		if len(w.holderOffsets) > 0 {
			t.Error("the filter of a sale with stock was fetched")
		}
		w.push(w.flag(func(f *pb.Flag) { f.Available = 0 }))
		w.enters(sale, "stranger", passedOn)
		w.enters(sale, "stranger", soldOut)

		pass(3 * time.Minute)
		w.show(sale)
		w.enters(sale, "stranger", passedOn)
		w.enters(sale, "stranger", soldOut)
	})
}

func TestFilterOfAnEarlierGenerationIsNotUsed(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		sale := w.open(0, "ann", "bob")
		w.enters(sale, "cy", passedOn)
		w.enters(sale, "cy", soldOut)

		w.push(w.flag(func(f *pb.Flag) { f.Generation, f.Version = 2, 1 }, "cy"))
		for range 3 { // in doubt, read, and fetched
			w.enters(sale, "cy", passedOn)
		}
		w.enters(sale, "ann", soldOut)
	})
}

func TestMissedPushStopsNoSaleForLong(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		sale := w.open(0)
		w.flag(func(f *pb.Flag) { f.Available = 1 })
		pass(time.Second)
		w.enters(sale, "ann", soldOut) // and has the flag read again
		w.enters(sale, "ann", passedOn)
	})
}

func TestFlagThatCannotBeReadIsNotTrustedPastTwoSeconds(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(0)
		w.set(func() { w.seckillAway = true })
		pass(1990 * time.Millisecond)
		w.enters(sale, "ann", soldOut)
		w.enters(sale, "ann", passedOn)
		if got := w.show(sale).Available; got != 0 {
			t.Errorf("%d are shown as available, want the last known 0", got)
		}
	})
}

func TestLatePushChangesNothing(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		sale := w.open(1)
		empty := w.flag(func(f *pb.Flag) { f.Available = 0 })
		w.push(w.flag(func(f *pb.Flag) { f.Available = 1 }))
		w.push(empty)
		w.enters(sale, "ann", passedOn)

		w.flag(func(f *pb.Flag) { f.Generation, f.Version = 2, 1 })
		pass(time.Second)
		w.show(sale)
		w.push(empty) // of a higher version, but of the generation before
		w.enters(sale, "ann", passedOn)
		w.enters(sale, "ann", passedOn)
	})
}

func TestSlowReadDoesNotUndoAPush(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		sale := w.open(0)
		w.set(func() { w.flagDelay = 100 * time.Millisecond })
		pass(time.Second)
		w.enters(sale, "ann", soldOut) // begins a read, which sees no units
		w.push(w.flag(func(f *pb.Flag) { f.Available = 1 }))
		pass(100 * time.Millisecond)
		w.enters(sale, "ann", passedOn)
	})
}

func TestTermsBehindTheFlagRefuseNobody(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(5)
		paused, resumed := listing("s", -time.Hour, time.Hour), listing("s", -time.Hour, time.Hour)
		paused.Version, paused.Paused, resumed.Version = 2, true, 3

		w.publish(paused)
		w.push(w.flag(func(f *pb.Flag) { f.TermsVersion = 2 }))
		pass(100 * time.Millisecond)
		if !sale.Listing().Paused {
			t.Fatal("a flag with newer terms did not have the catalogue refreshed")
		}
		w.show(sale)
		w.enters(sale, "ann", pb.Code_CODE_PAUSED)

		w.set(func() { w.activityAway = true })
		w.publish(resumed)
		w.push(w.flag(func(f *pb.Flag) { f.TermsVersion = 3 }))
		w.enters(sale, "ann", passedOn)
	})
}

func TestEndedIsNotToldWhileAnEntryMayStillWin(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		sale := w.open(5)
		pass(time.Hour - 100*time.Millisecond)
		w.show(sale)
		w.flag(func(f *pb.Flag) { f.Backlog = 1 }) // an admission, of which no push tells
		pass(200 * time.Millisecond)
		w.enters(sale, "ann", passedOn)
		pass(time.Second)
		w.show(sale)
		w.enters(sale, "ann", passedOn)
		w.push(w.flag(func(f *pb.Flag) { f.Backlog = 0 }))
		w.enters(sale, "ann", pb.Code_CODE_ENDED)
	})
}

func TestWaitersAreWokenByNameOrWhenAPushWasMissed(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		sale := w.open(5)
		w.push(w.flag(unchanged))
		ann, leaveAnn := sale.Watch("ann")
		bob, leaveBob := sale.Watch("bob")
		defer leaveBob()
		woken := func(after string, wantAnn, wantBob bool) {
			t.Helper()
			synctest.Wait()
			if gotAnn, gotBob := rung(ann), rung(bob); gotAnn != wantAnn || gotBob != wantBob {
				t.Errorf("after %s, ann is woken: %v, and bob: %v", after, gotAnn, gotBob)
			}
		}

		w.push(w.flag(unchanged, "ann"))
		woken("ann's win", true, false)
		w.flag(unchanged)
		w.push(w.flag(unchanged))
		woken("a gap", true, true)
		w.push(w.flag(func(f *pb.Flag) { f.Generation++ }))
		woken("a rebuild", true, true)
		leaveAnn()
		w.push(nil)
		pass(time.Second)
		woken("a new stream", false, true)
	})
}

func rung(bell <-chan struct{}) bool {
	select {
	case <-bell:
		return true
	default:
		return false
	}
}
