package shopper

import (
	"net/http"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
	"example.com/flashsale/services/gateway/internal/login"
)

// maxBodyBytes leaves room for the longest address, and for a challenge's token.
const maxBodyBytes = 32 << 10

// request is one call of the API. It is passed by value, which keeps it off the heap.
type request struct {
	*http.Request
	w   http.ResponseWriter
	now time.Time
	// shopper is zero on a route without login.
	shopper login.Shopper
}

// page reads the query of a list.
func (r request) page() (url.Values, *pb.Page, error) {
	query, err := httpio.Query(r.Request)
	if err != nil {
		return nil, nil, err
	}
	page, err := httpio.Page(query)
	return query, page, err
}

// handler writes an answer, or writes nothing and gives the reason.
type handler func(request) error

// access says who may use a route, and which allowance it draws on.
type access int

const (
	public access = iota
	polling
	changing
	// signed is for the shop's own server, which no limit may keep from reporting money.
	signed
)

// route is what every request passes through: limits, login, its handler, the error and the metrics.
type route struct {
	api     *API
	name    string
	who     access
	handle  handler
	latency prometheus.Observer
	// logging keeps an outage from writing a line for each member of a crowd.
	logging rate.Sometimes
}

func (a *API) route(name string, who access, handle handler) *route {
	return &route{a, name, who, handle, a.metrics.latency.WithLabelValues(name), rate.Sometimes{Interval: time.Second}}
}

func (t *route) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	r := request{Request: incoming, w: w, now: time.Now()}
	err := t.admit(&r)
	if err == nil {
		err = t.handle(r)
	}
	code := pb.Code_CODE_UNSPECIFIED
	if err != nil {
		refusal, deliberate := problem.From(err)
		if !deliberate && r.Context().Err() == nil {
			t.logging.Do(func() {
				t.api.Log.WarnContext(httpio.Identify(r.Context(), w), "a request failed", "route", t.name, "error", err)
			})
		}
		httpio.WriteProblem(w, refusal)
		code = refusal.Code
		if code == pb.Code_CODE_BUSY && r.Context().Err() != nil {
			return // the client left, which is no sign of overload
		}
	}
	t.api.metrics.count(code)
	t.latency.Observe(time.Since(r.now).Seconds())
}

func (t *route) admit(r *request) (err error) {
	a := t.api
	if a.addresses != nil && t.who != signed && !a.addresses.Allow(a.Limits.Proxies.Client(r.Request), r.now) {
		return httpio.Refusal(pb.Code_CODE_RATE_LIMITED)
	}
	if r.ContentLength > maxBodyBytes {
		return httpio.TooLarge(maxBodyBytes)
	}
	if t.who == public || t.who == signed {
		return nil
	}
	if r.shopper, err = a.Logins.Verify(r.Context(), r.Header.Get("Authorization"), r.now); err != nil {
		return err
	}
	allowance := a.changes
	if t.who == polling {
		allowance = a.polls
	}
	if !allowance.Allow(r.shopper.ID, r.now) {
		return httpio.Refusal(pb.Code_CODE_RATE_LIMITED)
	}
	return nil
}
