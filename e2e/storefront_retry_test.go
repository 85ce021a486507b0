package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/flashsale/e2e/shop"
)

// flakyNetwork stands between the browser and the shop, and spoils the requests that it is told to.
type flakyNetwork struct {
	*httptest.Server
	shop http.Handler

	mu      sync.Mutex
	mishaps []mishap
}

// mishap befalls the next request with that method and end of path.
type mishap struct {
	method, suffix string
	serve          http.HandlerFunc
}

func newFlakyNetwork(t *testing.T, s *shop.Shop) *flakyNetwork {
	t.Helper()
	target, err := url.Parse(s.URL())
	if err != nil {
		t.Fatal(err)
	}
	n := &flakyNetwork{shop: httputil.NewSingleHostReverseProxy(target)}
	n.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { n.next(r).ServeHTTP(w, r) }))
	t.Cleanup(n.Close)
	return n
}

func (n *flakyNetwork) next(r *http.Request) http.Handler {
	n.mu.Lock()
	defer n.mu.Unlock()
	for i, m := range n.mishaps {
		if m.method == r.Method && strings.HasSuffix(r.URL.Path, m.suffix) {
			n.mishaps = slices.Delete(n.mishaps, i, i+1)
			return m.serve
		}
	}
	return n.shop
}

func (n *flakyNetwork) once(method, suffix string, serve http.HandlerFunc) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.mishaps = append(n.mishaps, mishap{method, suffix, serve})
}

func (n *flakyNetwork) awaitAllMishaps(t *testing.T) {
	t.Helper()
	shop.Eventually(t, func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		return shop.Want("the number of mishaps to come", len(n.mishaps), 0)
	})
}

// hold keeps a request from the shop until the channel is closed, or for good if the browser gives up.
func (n *flakyNetwork) hold(method, suffix string) chan<- struct{} {
	release := make(chan struct{})
	n.once(method, suffix, func(w http.ResponseWriter, r *http.Request) {
		// A server notices that its client has gone only once it has read the body.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		select {
		case <-release:
			n.shop.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	return release
}

// loseReply lets a request take effect, and answers as a proxy does that has lost its server.
func (n *flakyNetwork) loseReply(method, suffix string) {
	n.once(method, suffix, func(w http.ResponseWriter, r *http.Request) {
		n.shop.ServeHTTP(httptest.NewRecorder(), r)
		http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
	})
}

func (n *flakyNetwork) answerPost(suffix string, status int, body string) {
	n.once(http.MethodPost, suffix, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func TestStorefrontGetsOneOrderThroughRefusalsAndLostReplies(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale, shopper := s.OpenSale(t, shop.Stock(1)), s.NewShopper()
	network := newFlakyNetwork(t, s)
	network.answerPost("/code", http.StatusServiceUnavailable, `{"code": "busy"}`)
	network.answerPost("/code", http.StatusOK, `{"code": "expired"}`)
	network.answerPost("/entry", http.StatusTooManyRequests, `{"code": "rate_limited"}`)
	// As after a loss of Redis: the entry was accepted, and then the shop knows nothing of it.
	network.answerPost("/entry", http.StatusAccepted, `{"state": "queued"}`)
	network.once("POST", "/entry", network.shop.ServeHTTP)
	network.loseReply("POST", "/entry")
	network.loseReply("POST", "/addresses")
	network.loseReply("POST", "/confirm")
	page := atSale(t, network.URL, s.Token(shopper.ID, nil), sale)
	page.Tolerate(`status of 50[23]`)

	pressBuy(page, "Buy now")
	page.AwaitText("#queue", "we’ll keep trying")
	typeAddress(page, shop.SomeAddress())
	page.Click("#proceed")
	page.AwaitText("#problem", "can’t reach the shop")
	page.Click("#proceed")

	awaitOrderPage(page, shop.Unpaid)
	network.awaitAllMishaps(t)
	shop.Equal(t, "orders", len(shopper.Orders(nil).OK(t).Items), 1)
	shop.Equal(t, "addresses", len(shopper.Addresses().OK(t).Items), 1)
}

func TestStorefrontResumesAPurchaseAfterAReload(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale, shopper := s.OpenSale(t, shop.Limit(2)), s.NewShopper()
	network := newFlakyNetwork(t, s)
	network.hold("POST", "/entry")
	page := atSale(t, network.URL, s.Token(shopper.ID, nil), sale)

	page.Type("#quantity", "2")
	pressBuy(page, "Buy now")
	network.awaitAllMishaps(t)
	page.Reload()

	id := awaitOrderPage(page, shop.Held)
	shop.Equal(t, "the quantity", shopper.Order(id).OK(t).Quantity, 2)
	page.Go(network.URL + "/sales/" + sale.ID)
	pressBuy(page, "View your order")
	shop.Equal(t, "the order", awaitOrderPage(page, shop.Held), id)
}

func TestStorefrontNeverBuysAtAPriceThatTheShopperHasNotSeen(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Embedded)
	sale, shopper := s.OpenSale(t), s.NewShopper()
	network := newFlakyNetwork(t, s)
	asking := network.hold("POST", "/code")
	page := atSale(t, network.URL, s.Token(shopper.ID, nil), sale)

	pressBuy(page, "Buy now")
	network.awaitAllMishaps(t)
	s.Admin.EditSale(sale.ID, shop.SaleFields{Price: "99.00"}).OK(t)
	close(asking)

	page.AwaitText("#problem", "The price has changed")
	page.AwaitText(".prices", "99.00")
	shop.Equal(t, "the entry", shopper.Entry(sale).OK(t).State, shop.None)
	pressBuy(page, "Buy now")
	page.AwaitText("#total", "99.00")
}
