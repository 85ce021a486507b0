package catalogue

import (
	"context"
	"time"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	// MaxAgeSeconds is how long an HTTP cache may keep a part of the catalogue.
	MaxAgeSeconds = 1
	// showTimeout is how long a reader waits for a flag before they are shown the last one known.
	showTimeout = time.Second
	// outageMemory is how long after a failed read nobody waits for the next.
	outageMemory = 3 * time.Second
)

// encoded is a sale's JSON, which is encoded once for each change.
type encoded struct {
	httpio.Public
	looks looks
}

// looks is all that a sale's JSON depends on.
type looks struct {
	listing          *pb.Sale
	loaded           bool
	stock, available int64
	state            api.SaleState
}

// Show gives a sale as shoppers see it.
func (c *Catalogue) Show(ctx context.Context, sale *Sale, now time.Time) *httpio.Public {
	if read := c.pendingRead(sale, now); read != nil {
		await(ctx, read)
	}
	return &sale.show(now).Public
}

// pendingRead gives the read that must end before the sale is shown, if there is one.
func (c *Catalogue) pendingRead(sale *Sale, now time.Time) <-chan struct{} {
	seen := sale.view.Load()
	read := c.freshen(sale, seen, now)
	if read == nil || now.Sub(seen.readAt) < showAge || now.Sub(seen.failedAt) < outageMemory {
		return nil
	}
	return read
}

func await(ctx context.Context, reads ...<-chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, showTimeout)
	defer cancel()
	for _, read := range reads {
		select {
		case <-read:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Sale) show(now time.Time) *encoded {
	seen := s.view.Load()
	flag := seen.flag
	if !seen.terms.InGate(now.UnixMilli()) {
		flag = seen.final
	}
	current := looks{seen.listing, flag.GetLoaded(), flag.GetStock(), flag.GetAvailable(), api.StateOfSale(seen.listing, flag, now)}
	shown := s.shown.Load()
	if shown == nil || shown.looks != current {
		shown = &encoded{httpio.NewPublic(httpio.Encode(api.NewSale(seen.listing, flag, now)), MaxAgeSeconds), current}
		s.shown.Store(shown)
	}
	return shown
}
