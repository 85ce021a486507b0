package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/api"
)

// raffle is a sale with a draw, and those who have entered it.
type raffle struct {
	shop.Sale
	shop       *shop.Shop
	commitment string
	entrants   map[string]shop.Shopper // by ticket
}

// enterRaffle returns ahead of the draw. On a machine too busy for that, it starts again with more time.
func enterRaffle(t *testing.T, s *shop.Shop, stock, entrants int) raffle {
	t.Helper()
	for window := 4 * time.Second; window < shop.Patience; window *= 2 {
		r := raffle{Sale: s.OpenSale(t, shop.Stock(stock), shop.DrawIn(window)), shop: s, entrants: map[string]shop.Shopper{}}
		before := r.draw(t)
		answers := s.Stampede(t, r.Sale, shop.Shoppers(entrants))
		tickets := make([]shop.Reply[api.OwnTicket], entrants)
		for i, answer := range answers {
			tickets[i] = shop.Call[api.OwnTicket](answer.Shopper.Client, http.MethodGet, r.path("/ticket"), nil)
		}
		if time.Until(r.DrawAt) < time.Second {
			continue
		}

		shop.Equal(t, "what is public before the draw", before, api.Draw{Commitment: before.Commitment, DrawAt: r.DrawAt})
		r.commitment = before.Commitment
		for i, answer := range answers {
			if answer.State != shop.Waiting || answer.Position != 0 {
				t.Fatalf("before the draw, a shopper is %v at position %d", answer, answer.Position)
			}
			r.entrants[tickets[i].OK(t).Ticket] = answer.Shopper
		}
		return r
	}
	t.Fatal("the shoppers never entered in time")
	return raffle{}
}

func (r raffle) path(rest string) string { return "/v1/sales/" + r.ID + "/draw" + rest }

func (r raffle) draw(t *testing.T) api.Draw {
	t.Helper()
	return shop.Call[api.Draw](r.shop.Visitor().Client, http.MethodGet, r.path(""), nil).OK(t)
}

// awaitResult waits for the draw, has verify-draw check it, and gives the tickets in their order.
func (r raffle) awaitResult(t *testing.T) (tickets []string) {
	t.Helper()
	shop.Eventually(t, func() error { return shop.Want("done", r.draw(t).Done, true) })
	if output, err := r.verify(t, r.shop.URL()); err != nil {
		t.Fatalf("verify-draw: %v\n%s", err, output)
	}
	list := func(query shop.Query) shop.Reply[shop.Page[api.Ticket]] {
		return shop.List[api.Ticket](r.shop.Visitor().Client, r.path("/tickets"), query)
	}
	for _, item := range shop.All(t, list, shop.Query{"limit": "7"}) {
		if _, known := r.entrants[item.Ticket]; !known {
			t.Fatalf("nobody has the listed ticket %s", item.Ticket)
		}
		tickets = append(tickets, item.Ticket)
	}
	if len(tickets) != len(r.entrants) {
		t.Fatalf("the list has %d tickets, want %d", len(tickets), len(r.entrants))
	}
	return tickets
}

func (r raffle) verify(t *testing.T, base string, args ...string) (string, error) {
	return r.shop.Run(t, append([]string{"verify-draw", r.ID, "--url", base, "--commitment", r.commitment}, args...)...)
}

// wantOutcome checks that the first tickets have the stock and the rest wait in order, and gives the rest.
func (r raffle) wantOutcome(t *testing.T, tickets []string) (line []shop.Shopper) {
	t.Helper()
	for _, ticket := range tickets[:r.Stock] {
		r.entrants[ticket].AwaitEntry(t, r.Sale, shop.Held)
	}
	for _, ticket := range tickets[r.Stock:] {
		line = append(line, r.entrants[ticket])
	}
	wantLine(t, r.Sale, line...)
	r.shop.Audit(t, r.Sale)
	return line
}

func TestDrawGivesOutTheStockInThePublishedOrder(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		r := enterRaffle(t, s, 5, 30)
		s.Visitor().Do(http.MethodGet, r.path("/tickets"), nil).Refused(t, shop.NotFound)
		s.WaitUntil(t, r.DrawAt)
		latecomer := lineUp(t, s, r.Sale, 1)[0]

		tickets := r.awaitResult(t)

		if slices.IsSorted(tickets) {
			t.Error("the tickets are in the order of arrival")
		}
		line := r.wantOutcome(t, tickets)
		shop.Equal(t, "a latecomer's position", latecomer.Entry(r.Sale).OK(t).Position, len(line)+1)
		latecomer.Do(http.MethodGet, r.path("/ticket"), nil).Refused(t, shop.NotFound)

		winner := r.entrants[tickets[0]]
		winner.Cancel(winner.Entry(r.Sale).OK(t).OrderID).OK(t)
		line[0].AwaitEntry(t, r.Sale, shop.Held)
		if output, err := r.verify(t, s.URL(), "--ticket", tickets[11]); err != nil || !strings.Contains(output, "place 12 of 30") {
			t.Errorf("verify-draw --ticket: %v\n%s", err, output)
		}
	})
}

func TestUnitsThatADrawLeavesOverAreSoldAsUsual(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		r, empty := enterRaffle(t, s, 4, 3), enterRaffle(t, s, 1, 0)

		for _, r := range []raffle{r, empty} {
			for _, ticket := range r.awaitResult(t) {
				r.entrants[ticket].AwaitEntry(t, r.Sale, shop.Held)
			}
			latecomer := s.NewShopper()
			latecomer.Buy(r.Sale)
			latecomer.AwaitEntry(t, r.Sale, shop.Held)
			s.Audit(t, r.Sale)
		}
	})
}

func TestVerifyDrawFailsOnATamperedList(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	r := enterRaffle(t, s, 1, 4)
	tickets := r.awaitResult(t)
	target, err := url.Parse(s.URL())
	if err != nil {
		t.Fatal(err)
	}

	for want, tamper := range map[string]*strings.Replacer{
		"the order is wrong":    strings.NewReplacer(tickets[0], tickets[3], tickets[3], tickets[0]),
		"the list's digest is":  strings.NewReplacer(`"quantity":1`, `"quantity":2`),
		"behind the commitment": strings.NewReplacer(r.draw(t).Seed, strings.Repeat("0", 64)),
	} {
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.ModifyResponse = func(response *http.Response) error {
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			response.Body = io.NopCloser(bytes.NewBufferString(tamper.Replace(string(body))))
			return err
		}
		dishonest := httptest.NewServer(proxy)
		output, err := r.verify(t, dishonest.URL)
		dishonest.Close()

		if fmt.Sprint(err) != "exit status 1" || !strings.Contains(output, want) {
			t.Errorf("verify-draw gave %v, want exit status 1 and %q in:\n%s", err, want, output)
		}
	}
}

func TestDrawSurvivesTheLossOfRedisBeforeAndAfter(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		r := enterRaffle(t, s, 3, 12)

		forgetRedis(t, s)
		tickets := r.awaitResult(t)
		r.wantOutcome(t, tickets)

		forgetRedis(t, s)
		line := r.wantOutcome(t, tickets)
		s.Admin.ChangeStock(r.ID, +1, r.ID).OK(t)
		line[0].AwaitEntry(t, r.Sale, shop.Held)
	})
}

func TestDrawThatIsKilledHalfwayHasTheSameResult(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	db, err := sql.Open("mysql", s.Settings[stack.MySQLDSN])
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	r := enterRaffle(t, s, 5, 30)
	// A draw this small is over in milliseconds. An uncommitted row holds it at its first write of the line.
	obstacle, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := obstacle.Exec("INSERT INTO line_blocks (sale_id, number) VALUES (?, 0)", r.ID); err != nil {
		t.Fatal(err)
	}
	var digest string
	shop.Eventually(t, func() error {
		return db.QueryRow("SELECT LOWER(HEX(digest)) FROM line_heads WHERE sale_id = ? AND LENGTH(digest) > 0", r.ID).Scan(&digest)
	})
	shop.Equal(t, "done", r.draw(t).Done, false)

	for _, node := range s.AllNodes() {
		node.Kill()
	}
	if err := obstacle.Rollback(); err != nil {
		t.Fatal(err)
	}
	s.Restart(t, s.AllNodes()...)

	// verify-draw has checked that the order is the one which follows from the commitment and this digest.
	r.wantOutcome(t, r.awaitResult(t))
	shop.Equal(t, "the list's digest", r.draw(t).ListDigest, digest)
}

func TestBadDrawTimeIsRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		for _, outside := range []time.Duration{-time.Hour, 7 * time.Hour} {
			problem := s.Admin.CreateSale(shop.NewSale(shop.DrawIn(outside))).Refused(t, shop.InvalidRequest)
			if !strings.Contains(problem.Detail, "draw_at") {
				t.Errorf("the refusal %q does not name draw_at", problem.Detail)
			}
		}

		sale := s.OpenSale(t, shop.DrawIn(time.Hour))
		moved := sale.DrawAt.Add(time.Hour)
		s.Admin.EditSale(sale.ID, shop.SaleFields{DrawAt: moved}).OK(t)
		shop.Equal(t, "an entrant's answer", s.NewShopper().Buy(sale).State, shop.Waiting)

		s.Admin.EditSale(sale.ID, shop.SaleFields{DrawAt: sale.DrawAt}).Refused(t, shop.Conflict)
		s.Admin.Do(http.MethodPatch, "/admin/v1/sales/"+sale.ID, []byte(`{"draw_at": null}`)).Refused(t, shop.Conflict)
		shop.Equal(t, "draw_at", s.Admin.Sale(sale.ID).OK(t).DrawAt, moved)
	})
}
