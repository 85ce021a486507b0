package api_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestSaleStateAndAvailableFollowTheClockAndTheFlag(t *testing.T) {
	t.Parallel()
	const start, end = 1000, 2000
	selling, soldOut := &pb.Flag{Loaded: true, Stock: 10, Available: 4}, &pb.Flag{Loaded: true, Stock: 10}
	for name, c := range map[string]struct {
		draft, paused bool
		flag          *pb.Flag
		nowMs         int64
		state         api.SaleState
		available     int64
	}{
		"a draft in its window":  {draft: true, nowMs: start, state: api.SaleDraft, available: 10},
		"just before the start":  {nowMs: start - 1, state: api.SaleScheduled, available: 10},
		"at the start":           {flag: selling, nowMs: start, state: api.SaleOpen, available: 4},
		"lost is not sold out":   {flag: &pb.Flag{}, nowMs: start, state: api.SaleOpen, available: 10},
		"sold out":               {flag: soldOut, nowMs: end - 1, state: api.SaleSoldOut},
		"paused while sold out":  {paused: true, flag: soldOut, nowMs: start, state: api.SalePaused},
		"paused at the end":      {paused: true, flag: selling, nowMs: end, state: api.SaleEnded, available: 4},
		"ended and out of Redis": {nowMs: end, state: api.SaleEnded},
	} {
		sale := &pb.Sale{Published: !c.draft, Paused: c.paused, Stock: 10, StartsAtMs: start, EndsAtMs: end}
		if got := api.NewSale(sale, c.flag, time.UnixMilli(c.nowMs)); got.State != c.state || got.Available != c.available {
			t.Errorf("%s: %s with %d available, want %s with %d", name, got.State, got.Available, c.state, c.available)
		}
	}
}

func TestOrderIsSpelledAsClientsExpect(t *testing.T) {
	t.Parallel()
	created := time.Date(2031, 3, 14, 2, 0, 0, 0, time.UTC).UnixMilli()
	for state, deadline := range map[pb.State]string{pb.State_STATE_HELD: `"2031-03-14T02:00:00.25Z"`, pb.State_STATE_PAID: "null"} {
		order := &pb.Order{Quantity: 3, Price: 990, Currency: "CNY", State: state, CreatedAtMs: created, ExpiresAtMs: created + 250}
		encoded, err := json.Marshal(api.NewOrder(order))
		for _, want := range []string{`"total":"29.70"`, `"created_at":"2031-03-14T02:00:00Z"`, `"expires_at":` + deadline, `"payments":[]`, `"address":null`} {
			if err != nil || !strings.Contains(string(encoded), want) {
				t.Errorf("the order lacks %s (%v): %s", want, err, encoded)
			}
		}
	}
}

func TestSaleInputTellsAbsentNullAndZeroApart(t *testing.T) {
	t.Parallel()
	const body = `{"list_price":null,"stock":0,"challenge":false}`
	var input api.SaleInput
	if err := json.Unmarshal([]byte(body), &input); err != nil {
		t.Fatal(err)
	}
	if input.Title.Given || !input.ListPrice.Null || !input.Stock.HasValue() {
		t.Errorf("%s was read as %+v", body, input)
	}
	if encoded, err := json.Marshal(input); err != nil || string(encoded) != body {
		t.Errorf("%s was written back as %s (%v)", body, encoded, err)
	}
}
