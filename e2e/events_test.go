package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/flashsale/e2e/shop"
)

// eventsOfSale counts a sale's events in the feed, by type.
func eventsOfSale(t *testing.T, s *shop.Shop, sale shop.Sale) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, event := range shop.All(t, s.Admin.Events, nil) {
		if event.Data.SaleID == sale.ID {
			counts[event.Type]++
		}
	}
	return counts
}

// warehouse receives webhooks once it is up.
type warehouse struct {
	*httptest.Server
	secret string
	// shop is nil while the warehouse is down.
	shop       atomic.Pointer[shop.Shop]
	turnedAway atomic.Int64

	mu       sync.Mutex
	received map[string]shop.Event
}

func newWarehouse(t *testing.T) *warehouse {
	w := &warehouse{secret: newWebhookSecret("warehouse"), received: map[string]shop.Event{}}
	key, err := standardwebhooks.NewWebhook(w.secret)
	if err != nil {
		t.Fatal(err)
	}
	w.Server = httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		s := w.shop.Load()
		if err != nil || s == nil {
			w.turnedAway.Add(1)
			reply.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if err := s.CheckWebhook(request, body); err != nil {
			t.Errorf("a webhook departs from the OpenAPI document: %v", err)
		}
		if s.CheckWebhook(request, []byte(`{"id": "e1"}`)) == nil {
			t.Error("the OpenAPI document allows an event without its order")
		}
		var event shop.Event
		if key.Verify(body, request.Header) != nil || json.Unmarshal(body, &event) != nil {
			t.Errorf("not a signed event: %s", body)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.received[request.Header.Get(standardwebhooks.HeaderWebhookID)] = event
	}))
	t.Cleanup(w.Close)
	return w
}

// lacks counts the events that have not arrived just as the feed has them.
func (w *warehouse) lacks(events []shop.Event) (count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, event := range events {
		if !reflect.DeepEqual(w.received[event.ID], event) {
			count++
		}
	}
	return count
}

// checkOutAll has the winners confirm and pay, all at once and through every gateway.
func checkOutAll(t *testing.T, s *shop.Shop, winners shop.Answers) {
	shop.Together(len(winners), func(i int) {
		winner := winners[i].Shopper
		reply := winner.Confirm(winners[i].OrderID, winner.AddAddress(shop.SomeAddress()).Value.ID)
		if reply.Succeeded() {
			reply = s.Notify(shop.NoticeFor(reply.Value), shop.Via(i))
		}
		if reply.Value.State != shop.Paid {
			t.Errorf("checkout ended in %v", reply)
		}
	})
}

func TestEveryEventReachesAWarehouseThatWasDown(t *testing.T) {
	t.Parallel()
	for _, mode := range []shop.Mode{shop.Embedded, shop.Servers} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			const stock = 30
			house := newWarehouse(t)
			s := shop.Start(t, mode, shop.Set("FLASHSALE_WEBHOOK_URLS", house.URL), shop.Set("FLASHSALE_WEBHOOK_SECRET", house.secret))
			sale := s.OpenSale(t, shop.Stock(stock))
			checkOutAll(t, s, s.Stampede(t, sale, shop.Shoppers(stock)))
			shop.Eventually(t, func() error { return shop.Want("whether the warehouse was tried", house.turnedAway.Load() > 0, true) })

			s.Restart(t, s.Node(shop.Orders))
			house.shop.Store(s)

			events := shop.All(t, s.Admin.Events, nil)
			shop.Equal(t, "events in the feed", len(events), 2*stock)
			shop.Equal(t, "the address to ship to", events[len(events)-1].Data.Address.Address, shop.SomeAddress().Address)
			shop.Eventually(t, func() error {
				return shop.Want("the number of events that the warehouse lacks", house.lacks(events), 0)
			})
		})
	}
}

func TestAReaderWhoFollowsTheFeedDuringARushSkipsNothing(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		const stock = 150
		sale := s.OpenSale(t, shop.Stock(stock))
		winners := s.Stampede(t, sale, shop.Shoppers(stock))
		var (
			rush sync.WaitGroup
			over atomic.Bool
		)
		defer rush.Wait()
		rush.Go(func() { checkOutAll(t, s, winners); over.Store(true) })

		seen, query := map[string][]string{}, shop.Query{"limit": "20"}
		for more := true; more; {
			wasOver := over.Load()
			page := s.Admin.Events(query).OK(t)
			for _, event := range page.Items {
				seen[event.Data.ID] = append(seen[event.Data.ID], event.Type)
			}
			query["cursor"], more = page.NextCursor, !wasOver || len(page.Items) > 0
		}

		for _, winner := range winners {
			if got := seen[winner.OrderID]; !reflect.DeepEqual(got, []string{"order.unpaid", "order.paid"}) {
				t.Errorf("the reader saw %v of order %s", got, winner.OrderID)
			}
		}
	}, shop.Nodes(shop.Orders, 2), shop.Nodes(shop.Gateway, 2))
}
