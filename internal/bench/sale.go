package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/bench/load"
)

const (
	price = "10"
	// longHold keeps a workload's orders from expiring in the middle of the next.
	longHold = 6 * 60 * 60
)

// sale is a published sale.
type sale struct {
	api.AdminSale
	detailPath, codePath, entryPath string
}

// publish opens a sale with that stock, and with whatever else the input gives.
func (b *bench) publish(ctx context.Context, stock int, input api.SaleInput) (*sale, error) {
	input.SKU, input.Title = api.Set(fmt.Sprintf("bench-%s-%d", b.name, len(b.sales))), api.Set("Benchmark kettle, 1.7 litres")
	input.Price, input.Stock, input.HoldSeconds = api.Set(price), api.Set(int64(stock)), api.Set[int32](longHold)
	input.StartsAt, input.EndsAt = api.Set(stamp(time.Now().Add(-time.Minute))), api.Set(stamp(time.Now().Add(6*time.Hour)))
	if !input.PaySeconds.Given {
		input.PaySeconds = input.HoldSeconds
	}
	draft, err := b.admin.CreateSale(ctx, input)
	if err != nil {
		return nil, fmt.Errorf("create a sale: %w", err)
	}
	s := &sale{detailPath: "/v1/sales/" + draft.ID}
	s.codePath, s.entryPath = s.detailPath+"/code", s.detailPath+"/entry"
	if s.AdminSale, err = b.admin.Publish(ctx, draft.ID); err != nil {
		return nil, fmt.Errorf("publish a sale: %w", err)
	}
	b.sales = append(b.sales, s.ID)
	return s, nil
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }

// expectUnits checks what SQL has counted.
func (b *bench) expectUnits(ctx context.Context, s *sale, want int) error {
	ledger, err := b.admin.Ledger(ctx, s.ID)
	if got := ledger.Held + ledger.Unpaid + ledger.Paid; err == nil && got != int64(want) {
		err = fmt.Errorf("sale %s has %d units in orders, want %d", s.ID, got, want)
	}
	return err
}

// awaitAvailable waits until the sale has that many units on sale.
func (b *bench) awaitAvailable(ctx context.Context, s *sale, units int64) error {
	return await(ctx, fmt.Sprintf("%d available", units), func() (bool, error) {
		now, err := b.admin.Sale(ctx, s.ID)
		return now.Loaded && now.Available == units, err
	})
}

// entrant is one shopper's way into one sale.
type entrant struct {
	shopper
	*sale
	quantity int
	// body is that of the entry, once the shopper has a code.
	body string
}

func entrants(crowd []shopper, sales ...*sale) []entrant {
	all := make([]entrant, len(crowd))
	for i, token := range crowd {
		all[i] = entrant{shopper: token, sale: sales[i%len(sales)], quantity: 1}
	}
	return all
}

func (s shopper) request(method, path, body string) load.Request {
	return load.Request{Method: method, Path: path, Token: string(s), Body: body}
}

func (e *entrant) codeRequest() load.Request {
	return e.request(http.MethodPost, e.codePath, `{"price":"`+price+`"}`)
}
func (e *entrant) entry() load.Request  { return e.request(http.MethodPost, e.entryPath, e.body) }
func (e *entrant) status() load.Request { return e.request(http.MethodGet, e.entryPath, "") }

func (e *entrant) getCode(conn *load.Conn) error {
	answer, err := conn.Expect(e.codeRequest(), http.StatusOK, `"code"`)
	e.body = fmt.Sprintf(`{"code":"%s","quantity":%d}`, member(answer, "code"), e.quantity)
	return err
}

func (e *entrant) enter(conn *load.Conn) error {
	_, err := conn.Expect(e.entry(), http.StatusAccepted, `"queued"`)
	return err
}

// settled waits for the answer to an entry.
func (e *entrant) settled(conn *load.Conn) ([]byte, error) {
	for {
		answer, err := conn.Expect(e.request(http.MethodGet, e.entryPath+"?wait=30", ""), http.StatusOK, `"state"`)
		if err != nil || !bytes.Contains(answer, []byte(`"queued"`)) {
			return answer, err
		}
	}
}

func (e *entrant) awaitWin(conn *load.Conn) error {
	answer, err := e.settled(conn)
	if err == nil && !api.State(member(answer, "state")).Live() {
		err = fmt.Errorf("a shopper who should have won reads %s", answer)
	}
	return err
}

func (e *entrant) win(conn *load.Conn) error {
	if err := e.enter(conn); err != nil {
		return err
	}
	return e.awaitWin(conn)
}

// member finds a string without escapes in a flat answer. Decoding each one would slow the generator.
func member(answer []byte, name string) []byte {
	_, rest, _ := bytes.Cut(answer, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}

func codesLoad(all []entrant) load.Load {
	return load.Load{Count: len(all), Script: func(conn *load.Conn, i int) error { return all[i].getCode(conn) }}
}

func (b *bench) getCodes(ctx context.Context, all []entrant) error {
	_, err := b.drive(ctx, "codes", codesLoad(all))
	return err
}
