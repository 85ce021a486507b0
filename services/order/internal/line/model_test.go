package line

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/flashsale/internal/draw"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// A drawn line with a tail takes random joins, leaves, changes of price and free units beside a plain
// slice that does the same.
func TestTheLineAgreesWithAPlainList(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		random := rand.New(rand.NewPCG(6, 6))
		entries := 0
		someone := func() *pb.Entry {
			entries++
			return &pb.Entry{Id: fmt.Sprint("e", entries), UserId: fmt.Sprint("u", random.IntN(1500)), Quantity: 1 + random.Int32N(5), Price: price + random.Int64N(20)}
		}
		var model []*pb.Entry
		join := func(atMs int64, n int) {
			batch := make([]*pb.Entry, n)
			for i := range batch {
				if batch[i] = someone(); !slices.Contains(users(model), batch[i].UserId) {
					model = append(model, batch[i])
				}
			}
			f.join(atMs, batch...)
		}

		f.terms.DrawAtMs = drawAt
		join(early, 700)
		f.draw(seed(1))
		result, drawnPlaces := f.result(seed(1)), map[*pb.Entry]int{}
		for i, place := range f.places(users(model)...) {
			drawnPlaces[model[i]], _ = result.Place(draw.Ticket(place.Ticket))
		}
		slices.SortFunc(model, func(a, b *pb.Entry) int { return drawnPlaces[a] - drawnPlaces[b] })

		for range 80 {
			switch random.IntN(4) {
			case 0:
				join(late, 1+random.IntN(50))
			case 1:
				leaver := random.IntN(len(model))
				f.leave(model[leaver].UserId)
				model = slices.Delete(model, leaver, leaver+1)
			default:
				f.terms.Price = price + random.Int64N(3)
				model = f.giveOut(model, 1<<random.IntN(8))
			}
			var sample, want []string
			for i := random.IntN(10); i < len(model); i += 10 {
				sample, want = append(sample, model[i].UserId), append(want, fmt.Sprint(i+1))
			}
			same(f, "positions", f.standing(sample...), want...)
		}
	})
}

// giveOut offers units to a newcomer and then to the line, and gives who should still wait.
func (f *fixture) giveOut(model []*pb.Entry, units int32) (stillWaiting []*pb.Entry) {
	var winners []string
	free := units
	for _, e := range model {
		if e.Quantity > free {
			stillWaiting = append(stillWaiting, e)
		} else if e.Price >= f.terms.Price {
			winners, free = append(winners, e.UserId), free-e.Quantity
		}
	}
	verdict := passes
	if len(stillWaiting) < len(model) {
		verdict = pb.Verdict_VERDICT_LINE_FIRST
	}

	same(f, "the newcomer's verdict", f.screen(newcomer(int(units))), verdict)
	same(f, "picked", users(f.next(int64(units)).Entries), winners...)
	f.serve(winners...)
	same(f, "the verdict on what is left", f.screen(newcomer(int(free))), passes)
	return stillWaiting
}
