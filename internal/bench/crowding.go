package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/bench/load"
)

// passes is how often each shopper asks in the quickest workloads, to make them long enough to time.
const passes = 2

// try enters a sale that may have nothing left, and reports whether the entry was let in.
func (e *entrant) try(conn *load.Conn) (admitted bool, err error) {
	status, answer, err := conn.Do(e.entry())
	switch {
	case err != nil:
		return false, err
	case status == http.StatusConflict && bytes.Contains(answer, []byte(`"sold_out"`)):
		return false, nil
	case status == http.StatusAccepted && bytes.Contains(answer, []byte(`"queued"`)), status == http.StatusOK && bytes.Contains(answer, []byte(`"held"`)):
		return true, nil
	}
	return false, fmt.Errorf("an entry was answered %d %s", status, answer)
}

func (b *bench) stampede(ctx context.Context) error {
	stock := min(1000, len(b.crowd)/10)
	s, err := b.publish(ctx, stock, api.SaleInput{})
	if err != nil {
		return err
	}
	all := entrants(b.crowd, s)
	if err := b.getCodes(ctx, all); err != nil {
		return err
	}
	admitted := make([]bool, passes*len(all))
	err = b.measureInTurns(ctx, "stampede: entries", load.Load{Count: len(admitted), Script: func(conn *load.Conn, i int) (err error) {
		admitted[i], err = all[i%len(all)].try(conn)
		return err
	}}, func(i int) load.Request { return all[i%len(all)].entry() })
	if err != nil {
		return err
	}

	var winners atomic.Int64
	_, err = b.drive(ctx, "winners", load.Load{Count: len(all), Script: func(conn *load.Conn, i int) error {
		if !admitted[i] {
			return nil
		}
		answer, err := all[i].settled(conn)
		if err != nil || !api.State(member(answer, "state")).Live() {
			return err
		}
		if winners.Add(1); !admitted[len(all)+i] {
			return errors.New("a winner was told sold_out")
		}
		return nil
	}})
	if err == nil && winners.Load() != int64(stock) {
		err = fmt.Errorf("%d shoppers were told that they won one of %d units", winners.Load(), stock)
	}
	return errors.Join(err, b.expectUnits(ctx, s, stock))
}

// answersLoad sends requests that must each be answered 200 with that text.
func answersLoad(count int, text string, request func(i int) load.Request) load.Load {
	return load.Load{Count: count, Script: func(conn *load.Conn, i int) error {
		_, err := conn.Expect(request(i), http.StatusOK, text)
		return err
	}}
}

func (b *bench) polling(ctx context.Context) error {
	s, err := b.soldToAll(ctx)
	if err != nil {
		return err
	}
	all := entrants(b.crowd, s)
	request := func(i int) load.Request { return all[i%len(all)].status() }
	return b.measureInTurns(ctx, "polling: statuses", answersLoad(passes*len(all), `"held"`, request), request)
}

func (b *bench) catalogue(ctx context.Context) (err error) {
	if b.shelf == nil {
		if b.shelf, err = b.publishMany(ctx, 200, 100); err != nil {
			return err
		}
	}
	request := func(i int) load.Request {
		return load.Request{Method: http.MethodGet, Path: b.shelf[i%len(b.shelf)].detailPath}
	}
	return b.measureInTurns(ctx, "catalogue: details", answersLoad(passes*len(b.crowd), `"available":100`, request), request)
}

// churn has every winner cancel at once, so that the sale sells out and reopens all the time.
func (b *bench) churn(ctx context.Context) error {
	const stock = 100
	s, err := b.publish(ctx, stock, api.SaleInput{})
	if err != nil {
		return err
	}
	all := entrants(b.crowd, s)
	if err := b.getCodes(ctx, all); err != nil {
		return err
	}
	var wins atomic.Int64
	script := func(conn *load.Conn, i int) error {
		if admitted, err := all[i].try(conn); !admitted {
			return err
		}
		answer, err := all[i].settled(conn)
		if order := string(member(answer, "order_id")); err == nil && order != "" {
			wins.Add(1)
			_, err = conn.Expect(all[i].request(http.MethodPost, "/v1/orders/"+order+"/cancel", "{}"), http.StatusOK, `"cancelled"`)
		}
		return err
	}
	result, err := b.drive(ctx, "churn", load.Load{Count: len(all), Script: script})
	if err != nil {
		return err
	}
	b.note("churn: shoppers answered", perSecond, alone, sample{value: rate(len(all), result.Elapsed), p99: result.P99, busy: result.Busy})
	b.note("churn: units sold and returned", perSecond, alone, sample{value: rate(int(wins.Load()), result.Elapsed)})
	return b.awaitAvailable(ctx, s, stock)
}
