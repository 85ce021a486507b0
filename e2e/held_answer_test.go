package e2e

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
)

var statusReads = regexp.MustCompile(`flashsale_batch_size_sum\{batcher="polls"\} (\d+)`)

// holdAnswer sends GET …/entry?wait=30, and returns once the gateway has read the status for it.
func holdAnswer(t *testing.T, s *shop.Shop, shopper shop.Shopper, sale shop.Sale) <-chan shop.Reply[shop.Entry] {
	t.Helper()
	reads := func() int {
		metrics, err := s.Node(shop.Gateway).Ops(t.Context(), "/metrics")
		if err != nil {
			t.Fatal(err)
		}
		found := statusReads.FindStringSubmatch(metrics)
		if found == nil {
			return 0
		}
		count, _ := strconv.Atoi(found[1])
		return count
	}
	before, answer := reads(), make(chan shop.Reply[shop.Entry], 1)
	go func() { answer <- shopper.With(shop.NoRetry()).WaitEntry(sale, 30) }()
	shop.Eventually(t, func() error { return shop.Want("whether the status was read", reads() > before, true) })
	return answer
}

func TestWaitHoldsAnAnswerUntilItChangesOrTheGatewayStops(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	sale := s.OpenSale(t, shop.Stock(1))
	ann, bob, cy := s.NewShopper(), s.NewShopper(), s.NewShopper()
	shop.Equal(t, "an entry that is not queued", ann.WaitEntry(sale, 3600).OK(t).State, shop.None)

	s.Node(shop.Worker).Freeze()
	entered := ann.Enter(sale, ann.Code(sale).OK(t).Code)
	shop.Equal(t, "the status of a queued entry", entered.Status, http.StatusAccepted)
	if patient := ann.WaitEntry(sale, 1).OK(t); patient.State != shop.Queued || patient.RetryAfterMS == 0 {
		t.Errorf("at the end of its wait, the entry is %+v", patient)
	}
	queued := holdAnswer(t, s, ann, sale)
	s.Node(shop.Worker).Thaw()
	won := (<-queued).OK(t)
	shop.Equal(t, "the held answer to a queued entry", won.State, shop.Held)

	shop.Equal(t, "bob's position", bob.JoinWaitlist(sale, 0).OK(t).Position, 1)
	select {
	case waiting := <-holdAnswer(t, s, bob, sale):
		shop.Equal(t, "the answer to someone in the line", waiting.OK(t).State, shop.Waiting)
	case <-time.After(25 * time.Second):
		t.Error("an answer that is not queued was held")
	}

	// The drain gives up on a request sooner than this one's wait would end.
	other := s.OpenSale(t, shop.Stock(1))
	s.Node(shop.Worker).Freeze()
	cy.Enter(other, cy.Code(other).OK(t).Code).OK(t)
	cutShort := holdAnswer(t, s, cy, other)
	if err := s.Node(shop.Gateway).Stop(); err != nil {
		t.Error(err)
	}
	shop.Equal(t, "the held answer of a gateway that stops", (<-cutShort).OK(t).State, shop.Queued)
}
