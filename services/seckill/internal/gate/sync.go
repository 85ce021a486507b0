package gate

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// When says when Sync should ask for a check.
type When string

// The choices. Loading is for the worker, which needs no check. Never is for a sale that does not belong
// in Redis, whose terms are written only over older ones.
const (
	Never   When = "never"
	Loading When = "loading"
	IfDue   When = "due"
	Always  When = "always"
)

// Sync puts terms into force if they are newer, and gives the check that the caller should queue, if any.
func (g *Gate) Sync(ctx context.Context, terms *pb.Terms, when When) (*View, *pb.Check, error) {
	encoded, err := proto.Marshal(terms)
	if err != nil {
		return nil, nil, err
	}
	view, list, err := g.run(ctx, &g.sync, terms.SaleId, []any{
		string(when), PublishGrace.Milliseconds(), encoded, terms.Version,
		"price", terms.Price, "limit", terms.Limit, "paused", terms.Paused, "auto", terms.Checkout == pb.Checkout_CHECKOUT_AUTO,
		"starts_at", terms.StartsAtMs, "ends_at", terms.EndsAtMs, "draw_at", terms.DrawAtMs,
		"keep_until", terms.EndsAtMs + pb.GateKeep.Milliseconds(),
	})
	if err != nil || len(list) == 0 {
		return view, nil, err
	}
	return view, &pb.Check{AtMs: view.NowMs, Total: view.Admitted}, nil
}

// NoteDrained records that the worker is past everything that was queued before a check.
func (g *Gate) NoteDrained(ctx context.Context, saleID string, check *pb.Check) (*View, error) {
	return g.noteCounters(ctx, saleID, "drained_at", check.AtMs, "claimed", check.Total)
}

// NoteCount records how many more free units SQL has than Redis.
func (g *Gate) NoteCount(ctx context.Context, view *View, drift int64) (*View, error) {
	return g.noteCounters(ctx, view.Flag.SaleId, "counted_at", view.NowMs, "drift", drift)
}

// DriftProven is a drift that no count can give, and that needs no second look.
const DriftProven = pb.MaxStock + 1

// NoteDrawn records that the draw has given out its units.
func (g *Gate) NoteDrawn(ctx context.Context, saleID string) (*View, error) {
	return g.noteCounters(ctx, saleID, "drawn", true)
}

// NoteLineEmpty records that nobody waits.
func (g *Gate) NoteLineEmpty(ctx context.Context, saleID string) (*View, error) {
	return g.noteCounters(ctx, saleID, "lined", false)
}

func (g *Gate) noteCounters(ctx context.Context, saleID string, counters ...any) (*View, error) {
	view, _, err := g.run(ctx, &g.note, saleID, counters)
	if err == nil && !view.Workable {
		return nil, ErrLost
	}
	return view, err
}
