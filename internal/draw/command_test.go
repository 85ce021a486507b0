package draw_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/draw"
)

// publish serves a result as the draw of sale "s", seven tickets to a page.
func publish(result draw.Result) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/sales/s/draw", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(api.Draw{
			Commitment: hex.EncodeToString(result.Commitment), Done: result.Seed != nil,
			Seed: hex.EncodeToString(result.Seed), ListDigest: hex.EncodeToString(result.Digest), Tickets: &result.Tickets,
		})
	})
	mux.HandleFunc("GET /v1/sales/s/draw/tickets", func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.FormValue("cursor"))
		to, cursor := len(result.List), ""
		if from+7 < to {
			to, cursor = from+7, strconv.Itoa(from+7)
		}
		_ = json.NewEncoder(w).Encode(api.NewList(result.List[from:to], cursor, func(e draw.Entry) api.Ticket {
			return api.Ticket{Ticket: e.Ticket.String(), Quantity: int32(e.Quantity)}
		}))
	})
	return mux
}

func verify(t *testing.T, shop http.Handler, args ...string) (string, error) {
	t.Helper()
	server := httptest.NewServer(shop)
	defer server.Close()
	var out strings.Builder
	command := draw.Command()
	command.SetOut(&out)
	command.SetErr(&out)
	command.SetArgs(append([]string{"--url", server.URL}, args...))
	err := command.ExecuteContext(t.Context())
	return out.String(), err
}

func TestAnHonestDrawChecksOutAndShowsThePlace(t *testing.T) {
	list := entries(30)
	for i := range list {
		list[i].Quantity = 2
	}
	result := run(countingSeed(), list)

	out, err := verify(t, publish(result), "s", "--commitment", hex.EncodeToString(result.Commitment), "--ticket", result.List[17].Ticket.String())

	if err != nil || !strings.Contains(out, "place 18 of 30. Units asked for ahead of it: 34.") {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestADrawOfNobodyChecksOut(t *testing.T) {
	if out, err := verify(t, publish(run(countingSeed(), nil)), "s"); err != nil {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestEachKindOfTamperingIsNamed(t *testing.T) {
	honest := run(countingSeed(), entries(30))
	otherSeed := make([]byte, draw.SeedBytes)
	mine := honest.List[20]
	for name, test := range map[string]struct {
		tamper func(*draw.Result)
		want   string
	}{
		"two places swapped": {func(r *draw.Result) { r.List[3], r.List[4] = r.List[4], r.List[3] }, "in place 5, belongs ahead"},
		"a quantity changed": {func(r *draw.Result) { r.List[9].Quantity++ }, "the list's digest is"},
		"a ticket held back": {func(r *draw.Result) { r.List = r.List[1:] }, "30 tickets, but the list has 29"},
		"a ticket taken out": {func(r *draw.Result) { r.List, r.Tickets = r.List[1:], 29 }, "the list's digest is"},
		"a ticket twice":     {func(r *draw.Result) { *r = run(r.Seed, append(entries(30), entries(30)[29])) }, "more than once"},
		"another seed": {func(r *draw.Result) {
			*r = run(otherSeed, entries(30))
			r.Commitment = honest.Commitment
		}, "behind the commitment"},
		"another commitment": {func(r *draw.Result) { *r = run(otherSeed, entries(30)) }, "but you saved"},
		"my entry never sealed": {func(r *draw.Result) {
			*r = run(r.Seed, slices.DeleteFunc(entries(30), func(e draw.Entry) bool { return e == mine }))
		}, "is not in the list"},
		"no result yet":  {func(r *draw.Result) { r.Seed = nil }, "is not done"},
		"an absurd size": {func(r *draw.Result) { r.Tickets = draw.MaxTickets + 1 }, "at most 10000000"},
	} {
		t.Run(name, func(t *testing.T) {
			result := run(countingSeed(), entries(30))
			test.tamper(&result)

			_, err := verify(t, publish(result), "s", "--commitment", hex.EncodeToString(honest.Commitment), "--ticket", mine.Ticket.String())

			if !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("got %v, want %q in it", err, test.want)
			}
		})
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	shop := publish(run(countingSeed(), entries(3)))
	for want, args := range map[string][]string{
		"--url must":        {"s", "--url", "sale.example.com"},
		"--commitment must": {"s", "--commitment", "abcd"},
		"--ticket: ":        {"s", "--ticket", "abcd"},
		"answered 404":      {"unknown"},
	} {
		if _, err := verify(t, shop, args...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q in it", args, err, want)
		}
	}
}

func TestABusyShopIsAskedAgain(t *testing.T) {
	shop := publish(run(countingSeed(), entries(30)))
	var requests atomic.Int32
	busyOnce := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		shop.ServeHTTP(w, r)
	})

	if out, err := verify(t, busyOnce, "s"); err != nil {
		t.Errorf("got %v:\n%s", err, out)
	}
}

func TestAnEndlessListIsCutOff(t *testing.T) {
	shop := publish(run(countingSeed(), entries(30)))
	endless := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = ""
		shop.ServeHTTP(w, r)
	})

	if _, err := verify(t, endless, "s"); !strings.Contains(fmt.Sprint(err), "but the list has 35") {
		t.Errorf("got %v", err)
	}
}
