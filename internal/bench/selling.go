package bench

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/bench/load"
)

// winningLoad enters everyone, and ends when the last order is committed. A sale's entries are settled in
// order and shown after their commit, so it is enough that each connection waits for its last one.
func winningLoad(all []entrant) load.Load {
	return load.Load{
		Count:  len(all),
		Script: func(conn *load.Conn, i int) error { return all[i].enter(conn) },
		Finish: func(conn *load.Conn, i int) error { return all[i].awaitWin(conn) },
	}
}

// measureWins gives everyone a code, measures the load, and checks that SQL has every unit.
func (b *bench) measureWins(ctx context.Context, name string, all []entrant, l load.Load) error {
	if err := b.getCodes(ctx, all); err != nil {
		return err
	}
	if err := b.measure(ctx, name, l, func(i int) load.Request { return all[i].entry() }); err != nil {
		return err
	}
	units := map[*sale]int{}
	for _, e := range all {
		units[e.sale] += e.quantity
	}
	for s, want := range units {
		if err := b.expectUnits(ctx, s, want); err != nil {
			return err
		}
	}
	return nil
}

// sold is a sale in which everyone has won.
type sold struct {
	*sale
	winners []entrant
	took    time.Duration
}

// sellTo sets up a workload that needs orders.
func (b *bench) sellTo(ctx context.Context, crowd []shopper, input api.SaleInput) (sold, error) {
	s, err := b.publish(ctx, len(crowd), input)
	if err != nil {
		return sold{}, err
	}
	all := entrants(crowd, s)
	if err := b.getCodes(ctx, all); err != nil {
		return sold{}, err
	}
	result, err := b.drive(ctx, "selling", winningLoad(all))
	return sold{s, all, result.Elapsed}, err
}

// soldToAll gives a sale in which the whole crowd has won.
func (b *bench) soldToAll(ctx context.Context) (*sale, error) {
	if b.sold == nil {
		s, err := b.sellTo(ctx, b.crowd, api.SaleInput{})
		if err != nil {
			return nil, err
		}
		b.sold = s.sale
	}
	return b.sold, nil
}

func (b *bench) allWin(ctx context.Context) (err error) {
	if b.sold, err = b.publish(ctx, len(b.crowd)+1, api.SaleInput{}); err != nil {
		return err
	}
	all := entrants(b.crowd, b.sold)
	return b.measureWins(ctx, "all win: durable orders", all, winningLoad(all))
}

func (b *bench) manySales(ctx context.Context) error {
	sales, err := b.publishMany(ctx, 500, len(b.crowd)/500+1)
	if err != nil {
		return err
	}
	all := entrants(b.crowd, sales...)
	l := winningLoad(all)
	// Sales do not wait for each other, so the connections share out the last entry of each.
	var awaited atomic.Int64
	l.Finish = func(conn *load.Conn, last int) error {
		for back := int(awaited.Add(1)); back <= min(len(sales), len(all)); back = int(awaited.Add(1)) {
			if err := all[len(all)-back].awaitWin(conn); err != nil {
				return err
			}
		}
		return all[last].awaitWin(conn)
	}
	if err := b.measureWins(ctx, "500 sales: durable orders", all, l); err != nil {
		return err
	}
	return b.end(ctx, sales)
}

func (b *bench) publishMany(ctx context.Context, count, stock int) (sales []*sale, err error) {
	sales = make([]*sale, count)
	for i := range sales {
		if sales[i], err = b.publish(ctx, stock, api.SaleInput{}); err != nil {
			return nil, err
		}
	}
	return sales, nil
}

func (b *bench) end(ctx context.Context, sales []*sale) error {
	for _, s := range sales {
		if _, err := b.admin.End(ctx, s.ID); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) quantities(ctx context.Context) error {
	const limit = 5
	s, err := b.publish(ctx, limit*len(b.crowd), api.SaleInput{Limit: api.Set[int32](limit)})
	if err != nil {
		return err
	}
	all := entrants(b.crowd, s)
	for i := range all {
		all[i].quantity = 1 + i%limit
	}
	return b.measureWins(ctx, "1 to 5 units: durable orders", all, winningLoad(all))
}

// keys measures the first request with a token, which verifies it, and then the entries.
func (b *bench) keys(ctx context.Context) error {
	if len(b.keyed) == 0 {
		return b.skip("keys", "it needs --serve-jwks")
	}
	for _, signer := range b.keyed {
		crowd, err := b.newCrowd(signer, len(b.crowd)/10)
		if err != nil {
			return err
		}
		s, err := b.publish(ctx, len(crowd), api.SaleInput{})
		if err != nil {
			return err
		}
		all, name := entrants(crowd, s), signer.method.Alg()
		if err := b.measure(ctx, name+": codes, new tokens", codesLoad(all), func(i int) load.Request { return all[i].codeRequest() }); err != nil {
			return err
		}
		if err := b.measureWins(ctx, name+": durable orders", all, winningLoad(all)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) waiters(ctx context.Context) error {
	s, err := b.publish(ctx, len(b.crowd), api.SaleInput{})
	if err != nil {
		return err
	}
	all := entrants(b.crowd, s)
	return b.measureWins(ctx, "10,000 waiting: wins heard", all, load.Load{
		Connections: 10_000, Count: len(all), Script: func(conn *load.Conn, i int) error { return all[i].win(conn) },
	})
}
