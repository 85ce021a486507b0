package order

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/pflag"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/settings"
)

func webhookSecret(letter string) string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte(strings.Repeat(letter, 32)))
}

// warehouse is a receiver that still has the previous secret.
type warehouse struct {
	url      string
	requests atomic.Int64
	mu       sync.Mutex
	accepted map[string][]byte
}

func newWarehouse(t *testing.T, answer func(http.ResponseWriter, *http.Request, api.Event) (accepted bool)) *warehouse {
	house := &warehouse{accepted: map[string][]byte{}}
	key := must(standardwebhooks.NewWebhook(webhookSecret("p")))(t)
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // the sender is stopping
		}
		house.requests.Add(1)
		var event api.Event
		if key.Verify(body, request.Header) != nil || json.Unmarshal(body, &event) != nil || event.ID != request.Header.Get("webhook-id") {
			t.Errorf("not a signed event: %v %s", request.Header, body)
		}
		if answer(reply, request, event) {
			house.mu.Lock()
			defer house.mu.Unlock()
			house.accepted[event.ID] = body
		}
	}))
	t.Cleanup(server.Close)
	house.url = server.URL
	return house
}

func accepting(http.ResponseWriter, *http.Request, api.Event) bool { return true }

func (h *warehouse) count() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.accepted)
}

func sendingTo(houses ...*warehouse) (config Config) {
	config.WebhookSecret = settings.Secret{Current: webhookSecret("c"), Previous: webhookSecret("p")}
	for _, house := range houses {
		config.WebhookURLs = append(config.WebhookURLs, house.url)
	}
	return config
}

// expireCrowd makes one event for each of some orders.
func (w *world) expireCrowd(saleID string, size int) {
	w.storeIn(newTerms(saleID), crowd(size)...)
	w.pass(holdSeconds * time.Second)
	w.sweep()
}

func TestAWebhookIsTheFeedsItemAndComesOnceFromTwoNodes(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.cancel(w.hold("before the receiver was added", 1))
		house := newWarehouse(t, accepting)
		first, second := w.newNode(sendingTo(house)), w.newNode(sendingTo(house))
		w.pay(notice("p1", w.unpaid("ann", 1), price))
		w.run(first)
		w.run(second)

		servertest.Await(t, "both are through", func() bool { return must(first.service.webhooks.Sent(t.Context()))(t) == 3 })
		equal(t, "requests", house.requests.Load(), 2)
		events, _ := w.events("", 0)
		house.mu.Lock()
		defer house.mu.Unlock()
		for _, event := range events[1:] {
			equal(t, "address", event.Order.Address.GetAddress(), "1 Lake Road")
			equal(t, "body", string(house.accepted[event.Id]), string(must(json.Marshal(api.NewEvent(event)))(t)))
		}
	})
}

func TestEveryEventArrivesAfterDaysOfOutageAndAChangeOfNode(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var up atomic.Bool
		house := newWarehouse(t, func(reply http.ResponseWriter, _ *http.Request, _ api.Event) bool {
			works := up.Load()
			if !works {
				reply.WriteHeader(http.StatusServiceUnavailable)
			}
			return works
		})
		first := w.newNode(sendingTo(house))
		w.expireCrowd("sale", 700)
		stop := w.run(first)
		for range 3 {
			before := house.requests.Load()
			w.pass(24 * time.Hour)
			servertest.Await(t, "the receiver is tried again", func() bool { return house.requests.Load() > before })
		}
		stop()
		equal(t, "days of lag show", w.gauge(first, "flashsale_webhook_lag_seconds") >= 3*24*3600, true)

		up.Store(true)
		w.pass(15 * time.Minute)
		second := w.newNode(sendingTo(house))
		w.run(second)
		servertest.Await(t, "every event has arrived", func() bool { return house.count() == 700 })
		servertest.Await(t, "the lag is gone", func() bool { return w.gauge(second, "flashsale_webhook_lag_seconds") == 0 })
	})
}

func TestAHangingReceiverAndRefusedEventsDelayNoOthers(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		hanging := newWarehouse(t, func(_ http.ResponseWriter, request *http.Request, _ api.Event) bool {
			<-request.Context().Done()
			return false
		})
		var mended atomic.Bool
		picky := newWarehouse(t, func(reply http.ResponseWriter, _ *http.Request, event api.Event) bool {
			takes := event.Type != "order.expired" || mended.Load()
			if !takes {
				reply.WriteHeader(http.StatusUnprocessableEntity)
			}
			return takes
		})
		n := w.newNode(sendingTo(hanging, picky))
		w.expireCrowd("other", 300)
		w.unpaid("ann", 1)
		w.run(n)

		servertest.Await(t, "the event behind the refused ones arrives", func() bool { return picky.count() == 1 })
		mended.Store(true)
		servertest.Await(t, "the refused ones arrive", func() bool { return picky.count() == 301 })
	})
}

func TestARedirectIsNotFollowedAndRetriesEndWithTheRetention(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		elsewhere := newWarehouse(t, accepting)
		house := newWarehouse(t, func(reply http.ResponseWriter, request *http.Request, _ api.Event) bool {
			http.Redirect(reply, request, elsewhere.url, http.StatusTemporaryRedirect)
			return false
		})
		n := w.newNode(sendingTo(house))
		w.cancel(w.hold("ann", 1))
		check(t, n.service.numberEvents(t.Context()))
		w.pass(defaultEventRetention + time.Hour)
		check(t, n.service.pruneEvents(t.Context()))
		equal(t, "events kept until they are sent", len(w.eventTypes()), 1)

		retries := func() (count int64) {
			check(t, w.db.Read(t.Context()).Table("order_retries").Count(&count).Error)
			return count
		}
		w.run(n)
		servertest.Await(t, "the event is set aside", func() bool { return retries() == 1 })
		check(t, n.service.pruneEvents(t.Context()))
		servertest.Await(t, "the event is given up", func() bool { return retries() == 0 })
		equal(t, "requests that followed the redirect", elsewhere.requests.Load(), 0)
	})
}

func TestWrongSettingsAreNamedButNotQuoted(t *testing.T) {
	secret := "--webhook-secret=" + webhookSecret("c")
	for args, want := range map[string]string{
		"": "",
		secret + " --webhook-urls=https://a.example/x,http://b.example":     "",
		secret + " --webhook-urls=ftp://user:hunter2@a.example":             "FLASHSALE_WEBHOOK_URLS: number 1",
		secret + " --webhook-urls=https://a.example,https://a.example":      "FLASHSALE_WEBHOOK_URLS: number 2",
		"--webhook-urls=https://a.example":                                  "FLASHSALE_WEBHOOK_SECRET is required",
		"--webhook-urls=https://a.example " + secret + "hunter2-not-base64": "FLASHSALE_WEBHOOK_SECRET",
		"--event-retention=1h": "FLASHSALE_EVENT_RETENTION",
	} {
		var config Config
		flags := pflag.NewFlagSet("order", pflag.ContinueOnError)
		config.Flags(flags)
		check(t, flags.Parse(strings.Fields(args)))
		got := ""
		if err := config.Validate(); err != nil {
			got = err.Error()
		}
		if (got == "") != (want == "") || !strings.HasPrefix(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q gives %q, want %q", args, got, want)
		}
	}
}
