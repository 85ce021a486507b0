package gate

import (
	"context"
	"strings"

	"github.com/redis/go-redis/v9"

	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	// flagChannel is where announce in prelude.lua publishes.
	flagChannel    = "flashsale:flags"
	holdersPerPage = 1 << 16
)

// Subscribe hands on every flag that is announced, until ctx ends. It subscribes again by itself after
// a lost connection, and what was announced meanwhile is missed.
func (g *Gate) Subscribe(ctx context.Context, handle func(*pb.WatchFlagsResponse)) {
	subscription := g.redis.Subscribe(ctx, flagChannel)
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for message := range subscription.Channel(redis.WithChannelSize(1024)) {
		saleID, rest, _ := strings.Cut(message.Payload, "\n")
		numbers, settled, _ := strings.Cut(rest, "\n")
		if view, err := parseView(saleID, numbers, ""); err == nil {
			handle(&pb.WatchFlagsResponse{Flag: view.Flag, Settled: unpackFingerprints(settled)})
		}
	}
}

// Holders reads a page of the holder filter. It is empty, of generation 0, unless the sale is loaded.
func (g *Gate) Holders(ctx context.Context, saleID string, offset int64) (*pb.GetHoldersResponse, error) {
	view, list, err := g.run(ctx, &g.holders, saleID, []any{offset * fingerprintBytes, (offset+holdersPerPage)*fingerprintBytes - 1})
	if err != nil {
		return nil, err
	}
	return &pb.GetHoldersResponse{Generation: view.Flag.Generation, Fingerprints: unpackFingerprints(strings.Join(list, ""))}, nil
}
