package catalogue

import (
	"context"
	"time"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/rpc"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// resubscribeInterval is the most often that a stream of flags which has ended is opened again.
const resubscribeInterval = 250 * time.Millisecond

func (c *Catalogue) watchFlags(ctx context.Context) {
	failing := false
	loop.Every(ctx, c.deps.Log, "watch the flags", resubscribeInterval, nil, func(ctx context.Context) error {
		began := time.Now()
		err := c.followFlags(ctx)
		// An outage is logged when it begins, not four times a second.
		repeated := failing && time.Since(began) < time.Second
		if failing = err != nil; repeated {
			return nil
		}
		return err
	})
}

func (c *Catalogue) followFlags(ctx context.Context) error {
	stream, err := c.deps.Seckill.WatchFlags(ctx, &pb.WatchFlagsRequest{})
	if err != nil {
		return err
	}
	// From the header on, this node hears everything. Before it, anything may have been settled unheard.
	if _, err := stream.Header(); err != nil {
		return err
	}
	for _, sale := range c.index.Load().byID {
		sale.waiters.wakeAll()
	}
	return rpc.Each(stream, func(push *pb.WatchFlagsResponse) error {
		if push.Flag == nil {
			return nil
		}
		sale := c.index.Load().byID[push.Flag.SaleId]
		c.keepUp(sale, push.Flag)
		if sale != nil {
			sale.applyPush(push.Flag)
			sale.waiters.notify(push)
		}
		return nil
	})
}

// applyPush takes a newer flag of the known generation. Generations have no order, so a push of another
// one may as well be late as early, and only a read can tell.
func (s *Sale) applyPush(flag *pb.Flag) {
	s.change(func(v *view) {
		switch {
		case !v.flag.GetLoaded() || flag.Generation != v.flag.Generation:
			v.doubt()
		case flag.Version > v.flag.Version:
			v.flag = flag
		}
	})
}
