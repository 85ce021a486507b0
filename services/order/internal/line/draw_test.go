package line

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/flashsale/internal/draw"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestNobodyIsServedUntilTheDrawIsDone(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		same(f, "verdict before any entry", f.screen(newcomer(1)), pb.Verdict_VERDICT_LINE_FIRST)
		f.join(drawAt, wants("late", 1))
		f.join(drawAt-1, wants("in time", 1))
		nobodyIsServed := func() {
			same(f, "standing", f.standing("late", "in time"), "0", "0")
			same(f, "verdict", f.screen(newcomer(1)), pb.Verdict_VERDICT_LINE_FIRST)
			if next := f.next(9); !next.AnyoneWaits || len(next.Entries) > 0 {
				f.Errorf("next in line: %v", next)
			}
			if _, err := f.client.GetDraw(f.Context(), &pb.GetDrawRequest{SaleId: f.terms.SaleId}); !problem.Is(err, pb.Code_CODE_NOT_FOUND) {
				f.Errorf("asking for the seed: %v", err)
			}
		}

		nobodyIsServed()
		done := f.seal(seed(1))
		nobodyIsServed()
		f.join(early, wants("missed the seal", 1))
		f.draw(seed(2))

		same(f, "done", []bool{done, f.seal(seed(1))}, false, true)
		same(f, "checks", f.queue.checked, "sale")
		same(f, "picked", users(f.next(9).Entries), "in time", "late", "missed the seal")
		same(f, "tickets", []int64{f.result(seed(1)).Tickets}, 1)
	})
}

func TestADrawOfNobodyOpensTheSale(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		if _, err := f.client.RunDraw(f.Context(), &pb.RunDrawRequest{SaleId: f.terms.SaleId}); !problem.Is(err, pb.Code_CODE_INVALID_REQUEST) {
			f.Errorf("a draw without a seed: %v", err)
		}

		f.draw(seed(1))

		same(f, "tickets", f.result(seed(1)).List)
		same(f, "verdict", f.screen(newcomer(1)), passes)
	})
}

func TestLeavingGivesUpATicketOnlyWhileTheListIsOpen(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		f.join(early, wants("before", 1), wants("during", 1), wants("after", 1), wants("stays", 1), wants("returns", 1))
		f.leave("before")
		f.leave("returns")
		f.join(early, &pb.Entry{Id: "second", UserId: "returns", Quantity: 1, Price: price})
		f.seal(seed(1))
		f.leave("during")
		f.draw(seed(1))
		f.leave("after")
		f.leave("returns")
		f.join(late, &pb.Entry{Id: "third", UserId: "returns", Quantity: 1, Price: price})

		everyone := []string{"before", "during", "after", "stays", "returns"}
		same(f, "standing", f.standing(everyone...), "none", "none", "none", "1", "2")
		result := f.result(seed(1))
		var listed []bool
		for _, place := range f.places(everyone...) {
			listed = append(listed, slices.ContainsFunc(result.List, func(e draw.Entry) bool { return slices.Equal(e.Ticket[:], place.Ticket) }))
		}
		same(f, "listed", listed, false, true, true, true, true)
		same(f, "tickets", []int64{result.Tickets}, 4)
	})
}

func TestEntriesOfADrawThatWasCalledOffAreStillServed(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		f.join(early, wants("ann", 1))
		f.terms.Version, f.terms.DrawAtMs = 2, 0

		f.next(1)
		f.must(f.line.runDueDraws(f.Context()))

		same(f, "picked", users(f.next(1).Entries), "ann")
	})
}

// Each node dies at a later reading of its clock than the one before, and so at every step of the draw.
func TestADrawThatIsCutOffAgainAndAgainHasTheSameResult(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		all := crowd("u", 5*blockSeats, 1)
		f.terms.DrawAtMs = drawAt
		f.join(early, all...)
		f.draw(seed(1))
		want, wantStanding := f.result(seed(1)), f.standing(users(all)...)

		f.terms.SaleId = "cut off"
		f.join(early, all...)
		f.seal(seed(1))
		progress := map[int64]bool{}
		for life := 1; len(f.queue.checked) < 2; life++ {
			ctx, kill := context.WithCancel(f.Context())
			node, readings := f.node(f.line.db), 0
			node.passBlocks = 1
			node.now = func() time.Time {
				if readings++; readings > life {
					kill()
				}
				return time.Now().Add(time.Duration(life) * time.Hour)
			}
			err := node.runDueDraws(ctx)
			if ctx.Err() == nil {
				f.must(err)
			}
			kill()
			h, err := findHead(f.line.db.Read(f.Context()), f.terms.SaleId)
			f.must(err)
			progress[h.BlocksDrawn] = true
		}

		if len(progress) < 4 {
			f.Errorf("the draw was cut off only at the blocks %v", progress)
		}
		same(f, "list", f.result(seed(1)).List, want.List...)
		same(f, "standing", f.standing(users(all)...), wantStanding...)
	})
}

func TestNodesThatIgnoreEachOthersLeaseStoreOneResult(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		all := crowd("u", 6*blockSeats, 1)
		f.terms.DrawAtMs = drawAt
		f.join(early, all...)
		f.seal(seed(1))

		var nodes errgroup.Group
		for n := range 3 {
			node := f.node(f.line.db)
			node.passBlocks = int64(n + 1)
			node.now = func() time.Time { return time.Now().Add(time.Duration(n) * time.Hour) }
			nodes.Go(func() error { return node.runDueDraws(f.Context()) })
		}
		f.must(nodes.Wait())

		result := f.result(seed(1))
		for _, place := range f.places(users(all)...) {
			drawnPlace, _ := result.Place(draw.Ticket(place.Ticket))
			same(f, "position", []int64{place.Position}, int64(drawnPlace))
		}
	})
}

func TestTheWorkerIsToldOnceTheQueueIsBack(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		f.seal(seed(1))
		f.queue.failure = errors.New("the broker is down")
		if err := f.line.runDueDraws(f.Context()); !errors.Is(err, f.queue.failure) {
			f.Fatalf("got %v, want the queue's failure", err)
		}

		f.queue.failure = nil
		for hours := range time.Duration(3) {
			f.line.now = func() time.Time { return time.Now().Add(hours * time.Hour) }
			f.must(f.line.runDueDraws(f.Context()))
		}

		same(f, "checks", f.queue.checked, "sale")
	})
}

func TestArrivingEarlyGainsNothing(t *testing.T) {
	const waves, perWave, units, draws = 4, 75, 60, 16
	onBothDatabases(t, func(f *fixture) {
		f.terms.DrawAtMs = drawAt
		all := crowd("u", waves*perWave, 1)
		arrivals := users(all)
		var wins [waves]float64
		for n := range byte(draws) {
			f.terms.SaleId = fmt.Sprint("sale", n)
			for wave := range waves {
				f.join(early+int64(wave), all[wave*perWave:][:perWave]...)
			}
			f.draw(seed(n))
			for _, winner := range f.next(units).Entries {
				wins[slices.Index(arrivals, winner.UserId)/perWave]++
			}
		}

		const chance = 1.0 / waves
		for wave, got := range wins {
			if want := draws * units * chance; math.Abs(got-want) > 3*math.Sqrt(want*(1-chance)) {
				f.Errorf("wave %d won %.0f units, want about %.0f", wave+1, got, want)
			}
		}
	})
}
