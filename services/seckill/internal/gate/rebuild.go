package gate

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/rs/xid"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// unitsPerStep keeps each step of loading a large stock to a few milliseconds of Redis's time.
const unitsPerStep = 10_000

var errOvertaken = errors.New("the rebuild was overtaken by another, or Redis lost it")

// Builder builds a sale anew. Until Swap, nobody can claim or return its units.
type Builder struct {
	gate          *Gate
	saleID, token string
	units         int
}

// Begin starts a rebuild of a sale whose terms are in force. A sale that is loaded goes on answering
// and admitting meanwhile, unless forget is set, which drops every shopper's record.
func (g *Gate) Begin(ctx context.Context, saleID string, forget bool) (*Builder, error) {
	builder := &Builder{gate: g, saleID: saleID, token: xid.New().String()}
	_, err := builder.step(ctx, "begin", forget)
	return builder, err
}

// AddOrders shows orders, but returns no units: the new list has those already.
func (b *Builder) AddOrders(ctx context.Context, holdings []*pb.Holding) error {
	return addRecords(ctx, b, "orders", holdings, orderRecord)
}

// AddPlaces notes who is in the line. It comes after AddOrders.
func (b *Builder) AddPlaces(ctx context.Context, entries []*pb.Entry) error {
	return addRecords(ctx, b, "places", entries, (*pb.Entry).GetId)
}

func addRecords[Item interface{ GetUserId() string }](ctx context.Context, b *Builder, step string, items []Item, value func(Item) string) error {
	for chunk := range slices.Chunk(items, pb.MaxBatch) {
		args := make([]any, 1, 1+2*len(chunk))
		var fingerprints []byte
		for _, item := range chunk {
			args = append(args, item.GetUserId(), value(item))
			fingerprints = appendFingerprint(fingerprints, item.GetUserId())
		}
		args[0] = fingerprints
		if _, err := b.step(ctx, step, args...); err != nil {
			return err
		}
	}
	return nil
}

// AddUnits fills the stock list.
func (b *Builder) AddUnits(ctx context.Context, units iter.Seq[int64]) error {
	var args []any
	flush := func() error {
		_, err := b.step(ctx, "units", args...)
		b.units += len(args)
		args = args[:0]
		return err
	}
	for unit := range units {
		if args = append(args, unit); len(args) == unitsPerStep {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// Built is what a rebuild found in SQL, besides the orders and the units.
type Built struct {
	Stock, ShiftVersion int64
	Lined, Drawn        bool
}

// Swap puts the new stock list on sale, under a new generation.
func (b *Builder) Swap(ctx context.Context, built Built) (*View, error) {
	return b.step(ctx, "swap", b.units,
		"stock", built.Stock, "shift_version", built.ShiftVersion, "lined", built.Lined, "drawn", built.Drawn)
}

// Abort frees what was built, so that a sale which does not fit leaves Redis room for the others. After
// Swap it does nothing.
func (b *Builder) Abort(ctx context.Context) {
	// If this fails too, the next rebuild begins by freeing it.
	_, _, _ = b.gate.run(context.WithoutCancel(ctx), &b.gate.abort, b.saleID, []any{b.token, "abort"})
}

func (b *Builder) step(ctx context.Context, step string, args ...any) (*View, error) {
	view, list, err := b.gate.run(ctx, &b.gate.rebuild, b.saleID, append([]any{b.token, step}, args...))
	if err == nil && len(list) == 0 {
		return nil, errOvertaken
	}
	return view, err
}
