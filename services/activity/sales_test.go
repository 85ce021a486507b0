package activity

import (
	"bytes"
	"crypto/sha256"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
)

func TestDraftKeepsEveryFieldAndGetsDefaults(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		plain := tea()
		plain.Published, plain.Id, plain.Version = true, "chosen", 7
		if s := n.create(plain); s.GetPublished() || s.GetId() == "chosen" || s.GetVersion() != 1 || s.GetCurrency() != "CNY" ||
			s.GetLimit() != 1 || s.GetHoldSeconds() != 300 || s.GetPaySeconds() != 900 || s.GetCheckout() != pb.Checkout_CHECKOUT_CONFIRM {
			t.Errorf("a plain draft is %v", s)
		}

		full := &pb.Sale{
			Sku: strings.Repeat("🍵", rules.MaxSKU), Title: strings.Repeat("🍵", rules.MaxTitle), Description: strings.Repeat("🍵", rules.MaxDescription),
			ImageUrl: "/tea.png", Attributes: []*pb.Attribute{{Name: "<b>", Value: `'"\`}}, Price: 1, ListPrice: 2, Currency: "JPY", Stock: pb.MaxStock,
			Limit: 3, StartsAtMs: 4, EndsAtMs: 6, DrawAtMs: 5, HoldSeconds: 7, PaySeconds: 8, Checkout: pb.Checkout_CHECKOUT_AUTO,
			Eligibility: &pb.Eligibility{Claim: "tier", Values: []string{"gold"}}, Challenge: true,
		}
		created := n.create(full)
		if got := n.get(created.GetId()); !proto.Equal(got, created) || !proto.Equal(rules.Draft(got), full) {
			t.Errorf("stored %v\nwanted %v", got, full)
		}
	})
}

func TestInvalidSaleIsRefusedByFieldAndNotStored(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		for cause, spoil := range map[string]func(*pb.Sale){
			"sku is required":          func(s *pb.Sale) { s.Sku = " " },
			"title has 201 characters": func(s *pb.Sale) { s.Title = strings.Repeat("x", 201) },
			"price must be above":      func(s *pb.Sale) { s.Price = -1 },
			"above the list price":     func(s *pb.Sale) { s.ListPrice = 989 },
			"currency":                 func(s *pb.Sale) { s.Currency = "RMB" },
			"stock must":               func(s *pb.Sale) { s.Stock = 0 },
			"limit must":               func(s *pb.Sale) { s.Limit = pb.MaxLimit + 1 },
			"ends_at must be after":    func(s *pb.Sale) { s.EndsAtMs = s.GetStartsAtMs() },
			"draw_at must be within":   func(s *pb.Sale) { s.DrawAtMs = s.GetEndsAtMs() },
			"hold_seconds must":        func(s *pb.Sale) { s.HoldSeconds = -1 },
			"image_url must":           func(s *pb.Sale) { s.ImageUrl = "javascript:alert(1)" },
			"a single /":               func(s *pb.Sale) { s.ImageUrl = `/\example.com/tea.png` },
			"eligibility needs":        func(s *pb.Sale) { s.Eligibility = &pb.Eligibility{Claim: "tier"} },
		} {
			sale := tea()
			spoil(sale)
			_, err := n.CreateSale(t.Context(), &pb.CreateSaleRequest{Actor: admin, Sale: sale})
			wantRefusal(t, err, pb.Code_CODE_INVALID_REQUEST, cause)
		}
		if sales := n.list(&pb.ListSalesRequest{}); len(sales) > 0 {
			t.Errorf("stored %v", sales)
		}
	})
}

func TestOfRacingEditsOneWinsAndTheRestAreStale(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		sale := n.get(n.publish(tea()))
		var won atomic.Int64
		together(8, func(i int) {
			edit := proto.CloneOf(sale)
			edit.Price = int64(100 + i)
			if _, err := n.UpdateSale(t.Context(), &pb.UpdateSaleRequest{Actor: admin, Sale: edit}); err == nil {
				won.Add(edit.GetPrice())
			} else {
				wantRefusal(t, err, pb.Code_CODE_CONFLICT, "has changed")
			}
		})
		if got := n.get(sale.GetId()).GetPrice(); got != won.Load() || n.peers.terms(sale.GetId()).GetPrice() != got {
			t.Errorf("the price is %d, the winners' add up to %d, and the gate has %v", got, won.Load(), n.peers.terms(sale.GetId()))
		}
		if last := n.wantLog(sale.GetId(), "sale.create sale.publish sale.update")[0]; !strings.HasPrefix(last.GetDetail(), "price: 9.90 → 1.0") {
			t.Errorf("the log says %v", last)
		}
	})
}

func TestPublicationAndEntriesFreezeFields(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.publish(tea())
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.Stock++ }), pb.Code_CODE_CONFLICT, "stock")
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.Sku = "tea" }), pb.Code_CODE_CONFLICT, "sku")
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.Currency = "EUR" }), pb.Code_CODE_CONFLICT, "currency")

		n.nowMs.Store(openingMs)
		must(t, n.edit(id, func(s *pb.Sale) { s.DrawAtMs = openingMs + hourMs }))
		n.peers.set(func() { n.peers.entrants = 1 })
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.DrawAtMs++ }), pb.Code_CODE_CONFLICT, "draw_at")
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.StartsAtMs++ }), pb.Code_CODE_CONFLICT, "starts_at")
		n.peers.set(func() { n.peers.away = true })
		wantRefusal(t, n.edit(id, func(s *pb.Sale) { s.StartsAtMs++ }), pb.Code_CODE_BUSY, "")
		must(t, n.edit(id, func(s *pb.Sale) { s.EndsAtMs++ }))
	})
}

func TestSwitchesAreSafeToRepeat(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		id := n.create(tea()).GetId()
		_, err := n.SwitchSale(t.Context(), &pb.SwitchSaleRequest{Actor: admin, Id: id, Switch: pb.Switch_SWITCH_PAUSE})
		wantRefusal(t, err, pb.Code_CODE_CONFLICT, "draft")

		for _, step := range []pb.Switch{pb.Switch_SWITCH_PUBLISH, pb.Switch_SWITCH_PAUSE, pb.Switch_SWITCH_RESUME, pb.Switch_SWITCH_END} {
			sale := n.throw(id, step)
			n.nowMs.Add(1)
			if again := n.throw(id, step); !proto.Equal(again, sale) || !proto.Equal(n.peers.terms(id), sale.Terms()) ||
				sale.GetPaused() != (step == pb.Switch_SWITCH_PAUSE) || sale.GetBaseStock() != 100 {
				t.Errorf("%v gives %v, then %v, and the gate has %v", step, sale, again, n.peers.terms(id))
			}
		}
		if end := n.get(id).GetEndsAtMs(); end != n.nowMs.Load()-1 {
			t.Errorf("the sale ends at %d, want the moment it was ended", end)
		}
		must(t, n.edit(id, func(s *pb.Sale) { s.Title = "Called off" }))
		n.wantLog(id, "sale.create sale.publish sale.pause sale.resume sale.end sale.update")
	})
}

func TestSeedIsCommittedToAndSecretUntilTheDraw(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		sale := tea()
		sale.DrawAtMs = openingMs + hourMs
		sale = n.create(sale)
		terms := &pb.GetTermsRequest{SaleId: sale.GetId()}
		_, err := n.GetTerms(t.Context(), terms)
		wantRefusal(t, err, pb.Code_CODE_NOT_FOUND, "sale")
		n.throw(sale.GetId(), pb.Switch_SWITCH_PUBLISH)
		must(t, n.edit(sale.GetId(), func(s *pb.Sale) { s.DrawAtMs, s.DrawCommitment = openingMs+1, nil }))

		n.nowMs.Store(openingMs)
		early, err := n.GetTerms(t.Context(), terms)
		must(t, err)
		n.nowMs.Add(1)
		due, err := n.GetTerms(t.Context(), terms)
		must(t, err)
		if sum := sha256.Sum256(due.GetDrawSeed()); len(early.GetDrawSeed()) > 0 || !bytes.Equal(sum[:], sale.GetDrawCommitment()) {
			t.Errorf("the seed is %x before the draw and %x at it, for the commitment %x", early.GetDrawSeed(), due.GetDrawSeed(), sale.GetDrawCommitment())
		}
		wantRefusal(t, n.edit(sale.GetId(), func(s *pb.Sale) { s.DrawAtMs += hourMs }), pb.Code_CODE_CONFLICT, "seed is then public")

		copied, err := n.CopySale(t.Context(), &pb.CopySaleRequest{Actor: admin, Id: sale.GetId(), StartsAtMs: openingMs + 24*hourMs})
		must(t, err)
		if c := copied.GetSale(); c.GetPublished() || c.GetEndsAtMs() != openingMs+26*hourMs || c.GetDrawAtMs() != openingMs+24*hourMs+1 ||
			len(c.GetDrawCommitment()) == 0 || bytes.Equal(c.GetDrawCommitment(), sale.GetDrawCommitment()) {
			t.Errorf("the copy is %v; want a draft a day later, with a seed of its own", c)
		}
	})
}

func TestOnlyADraftIsDeleted(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		draft, published := n.create(tea()).GetId(), n.publish(tea())
		_, err := n.DeleteSale(t.Context(), &pb.DeleteSaleRequest{Actor: admin, Id: published})
		wantRefusal(t, err, pb.Code_CODE_CONFLICT, "draft")
		_, err = n.DeleteSale(t.Context(), &pb.DeleteSaleRequest{Actor: admin, Id: draft})
		must(t, err)
		_, err = n.GetSale(t.Context(), &pb.GetSaleRequest{Id: draft})
		wantRefusal(t, err, pb.Code_CODE_NOT_FOUND, "sale")
		n.wantLog(draft, "sale.create sale.delete")
	})
}

func TestListPagesByStartAndTellsSKUsApart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		for i, sku := range []string{"g", "aB", "Ab", "aB ", "e", "f", "a"} {
			sale := tea()
			sale.Sku, sale.StartsAtMs, sale.EndsAtMs = sku, openingMs-int64(i/6), openingMs+1+int64(i)
			n.create(sale)
		}
		for want, request := range map[string]*pb.ListSalesRequest{
			"a|g|aB|Ab|aB |e|f|": {}, "aB|": {Sku: "aB"}, "a|f|": {EndsAfterMs: openingMs + 5}, "a|": {StartsBeforeMs: openingMs},
		} {
			var got strings.Builder
			for _, sale := range n.list(request) {
				got.WriteString(sale.GetSku() + "|")
			}
			if got.String() != want {
				t.Errorf("%v lists %q, want %q", request, got.String(), want)
			}
		}
	})
}
