// Package shopper serves the shopper API, which is everything under /v1/.
//
// Crowds run through this package, so a request that memory or a batch answers makes no timer, context or
// log line of its own.
package shopper

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/defence"
	"example.com/flashsale/services/gateway/internal/httpio"
	"example.com/flashsale/services/gateway/internal/limit"
	"example.com/flashsale/services/gateway/internal/login"
)

// Deps is what the API stands on.
type Deps struct {
	Catalogue *catalogue.Catalogue
	Logins    *login.Verifier
	Challenge *defence.Challenge
	Limits    limit.Config
	Notices   NoticeKeys
	// Zone is that of times without an offset.
	Zone *time.Location

	Seckill pb.SeckillServiceClient
	Orders  pb.OrderServiceClient
	Line    pb.LineServiceClient

	// Draining is closed when the node begins to stop, which ends every held answer.
	Draining   <-chan struct{}
	BatchSizes prometheus.ObserverVec
	Metrics    prometheus.Registerer
	Log        *slog.Logger
}

// API is the shopper API.
type API struct {
	Deps
	batches *batches
	metrics metrics
	shown   shownOrders

	changes, polls, addresses *limit.Limiter
	// Calls that go alone are bounded apart, so that anonymous readers of a draw crowd out no shopper.
	personalCalls, publicCalls *semaphore.Weighted
	draws                      draws
}

// New makes the API. Its owner calls Close after the last request.
func New(deps Deps) *API {
	return &API{
		Deps: deps, batches: newBatches(deps), metrics: newMetrics(deps.Metrics),
		changes: limit.New(deps.Limits.Rate), polls: limit.New(deps.Limits.PollRate), addresses: limit.New(deps.Limits.AddressRate),
		personalCalls: semaphore.NewWeighted(maxPersonalCalls), publicCalls: semaphore.NewWeighted(maxPublicCalls),
		draws: newDraws(), shown: newShownOrders(),
	}
}

// Close waits for the batches in flight.
func (a *API) Close() {
	a.batches.close()
	a.draws.StopAllGoroutines()
}

// Mount adds the routes to a mux.
func (a *API) Mount(mux *http.ServeMux) {
	add := func(pattern string, who access, handle handler) { mux.Handle(pattern, a.route(pattern, who, handle)) }

	add("GET /v1/time", public, a.getTime)
	add("GET /v1/sales", public, a.listSales)
	add("GET /v1/sales/{id}", public, a.inSale(a.getSale))

	add("POST /v1/sales/{id}/code", changing, a.inSale(a.issueCode))
	add("POST /v1/sales/{id}/entry", changing, a.inSale(a.enter))
	add("POST /v1/sales/{id}/waitlist", changing, a.inSale(a.joinWaitlist))
	add("DELETE /v1/sales/{id}/waitlist", changing, a.inSale(a.leaveWaitlist))

	// An answer that is held on purpose counts as a route of its own, or it would swamp the polls' latency.
	const poll = "GET /v1/sales/{id}/entry"
	prompt, held := a.route(poll, polling, a.inSale(a.getEntry)), a.route(poll+"?wait", polling, a.inSale(a.awaitEntry))
	mux.HandleFunc(poll, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "" {
			prompt.ServeHTTP(w, r)
		} else {
			held.ServeHTTP(w, r)
		}
	})

	add("GET /v1/sales/{id}/draw", public, a.inSale(a.getDraw))
	add("GET /v1/sales/{id}/draw/tickets", public, a.inSale(a.listTickets))
	add("GET /v1/sales/{id}/draw/ticket", polling, a.inSale(a.getOwnTicket))

	add("GET /v1/orders", polling, a.listOrders)
	add("GET /v1/orders/{id}", polling, a.getOrder)
	add("POST /v1/orders/{id}/confirm", changing, a.confirmOrder)
	add("POST /v1/orders/{id}/cancel", changing, a.cancelOrder)

	add("GET /v1/addresses", polling, a.listAddresses)
	add("POST /v1/addresses", changing, a.saveAddress(http.StatusCreated))
	add("PUT /v1/addresses/{id}", changing, a.saveAddress(http.StatusOK))
	add("DELETE /v1/addresses/{id}", changing, a.deleteAddress)

	add("POST /v1/payments", signed, a.applyPayment)

	httpio.HandleRest(mux, "/v1/")
}

// inSale finds the sale that a route's path names.
func (a *API) inSale(handle func(request, *catalogue.Sale) error) handler {
	return func(r request) error {
		sale, err := a.Catalogue.Find(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		return handle(r, sale)
	}
}
