package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/rs/xid"

	"example.com/flashsale/internal/api"
)

const (
	crowdSize = 300
	// The crowd arrives over this long, so that a person can watch the stock fall, and race it.
	crowdArrival = 6 * time.Second
	crowdTimeout = 25 * time.Second
	// One winner in so many never checks out. Those units come back, which shows the waitlist at work.
	walkAwayEvery = 8
)

// tally is what became of a crowd.
type tally struct {
	Shoppers int `json:"shoppers"`
	Won      int `json:"won"`
	Waiting  int `json:"waiting"`
	Lost     int `json:"lost"`
	Failed   int `json:"failed"`
}

type crowdOrder struct {
	sale api.Sale
	done chan<- tally
}

// orderCrowd answers when the crowd has gone. Run sends it, one at a time, so
// it outlives a visitor who leaves the page and never outlives the demo.
func (d *Demo) orderCrowd(w http.ResponseWriter, r *http.Request) {
	result, err := d.awaitCrowd(r)
	w.Header().Set("Content-Type", "application/json")
	if refusal, ok := errors.AsType[*api.Problem](err); ok {
		w.Header().Set("Content-Type", api.ProblemType)
		w.WriteHeader(refusal.Status)
		_ = json.NewEncoder(w).Encode(refusal) // fails only for a visitor who has left
	} else if err != nil {
		d.fail(w, r, err)
	} else {
		_ = json.NewEncoder(w).Encode(result) // as above
	}
}

func (d *Demo) awaitCrowd(r *http.Request) (tally, error) {
	var body struct {
		SaleID string `json:"sale_id"`
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil || body.SaleID == "" {
		return tally{}, invalid(`the body must be {"sale_id": "…"}`)
	}
	sale, err := get[api.Sale](r.Context(), d.shop, "/v1/sales/"+url.PathEscape(body.SaleID))
	if err != nil {
		return tally{}, err
	}
	done := make(chan tally, 1)
	select {
	case d.crowds <- crowdOrder{sale, done}:
		return <-done, nil
	case <-time.After(time.Second):
		return tally{}, &api.Problem{Status: http.StatusServiceUnavailable, Code: api.CodeBusy, Detail: "another crowd is in the shop"}
	}
}

func (d *Demo) sendCrowds(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case order := <-d.crowds:
			order.done <- d.sendCrowd(ctx, order.sale)
		}
	}
}

func (d *Demo) sendCrowd(ctx context.Context, sale api.Sale) tally {
	ctx, cancel := context.WithTimeout(ctx, crowdTimeout)
	defer cancel()
	arrivals := time.NewTicker(crowdArrival / crowdSize)
	defer arrivals.Stop()

	var shoppers sync.WaitGroup
	states, errs := make([]api.State, crowdSize), make([]error, crowdSize)
	for n := range crowdSize {
		shoppers.Go(func() { states[n], errs[n] = d.visit(ctx, sale, (n+1)%walkAwayEvery == 0) })
		select {
		case <-arrivals.C:
		case <-ctx.Done():
		}
	}
	shoppers.Wait()

	result := tally{Shoppers: crowdSize}
	var lastErr error
	for n, state := range states {
		refusal, refused := errors.AsType[*api.Problem](errs[n])
		switch {
		case state.Live():
			result.Won++
		case state == api.Waiting:
			result.Waiting++
		case errs[n] == nil || refused && refusal.Code != api.CodeBusy:
			result.Lost++
		default:
			result.Failed++
			lastErr = errs[n]
		}
	}
	if lastErr != nil && !errors.Is(ctx.Err(), context.Canceled) {
		d.options.Log.WarnContext(ctx, "some of the simulated crowd got no answer", "shoppers", result.Failed, "error", lastErr)
	}
	return result
}

// visit is one new shopper's try. A winner who fails at the checkout is still a winner.
func (d *Demo) visit(ctx context.Context, sale api.Sale, walkAway bool) (api.State, error) {
	token, err := d.token("crowd-"+xid.New().String(), true)
	if err != nil {
		return api.None, err
	}
	shopper := d.shop.with(http.Header{"Authorization": {"Bearer " + token}})
	if sale.Checkout == api.CheckoutAuto {
		if _, err := addAddress(ctx, shopper); err != nil {
			return api.None, err
		}
	}
	entry, err := enter(ctx, shopper, sale)
	if err != nil || !entry.State.Live() || walkAway {
		return entry.State, err
	}
	return entry.State, d.checkOut(ctx, shopper, entry)
}

func enter(ctx context.Context, shopper shopClient, sale api.Sale) (api.Entry, error) {
	base := "/v1/sales/" + url.PathEscape(sale.ID)
	code, err := post[api.OrderCode](ctx, shopper, base+"/code", api.CodeRequest{Price: sale.Price})
	if err != nil {
		return api.Entry{}, err
	}
	entry, err := post[api.Entry](ctx, shopper, base+"/entry", api.EntryRequest{Code: code.Code})
	for err == nil && entry.State == api.Queued {
		// Held answers would tie up the few connections that the crowd shares.
		time.Sleep(time.Duration(entry.RetryAfterMS) * time.Millisecond)
		entry, err = get[api.Entry](ctx, shopper, base+"/entry")
	}
	return entry, err
}

func (d *Demo) checkOut(ctx context.Context, shopper shopClient, entry api.Entry) error {
	if entry.State == api.Held {
		address, err := addAddress(ctx, shopper)
		if err != nil {
			return err
		}
		path := fmt.Sprintf("/v1/orders/%s/confirm", entry.OrderID)
		if _, err := post[api.Order](ctx, shopper, path, api.Confirmation{AddressID: address.ID}); err != nil {
			return err
		}
	}
	order, err := get[api.Order](ctx, shopper, "/v1/orders/"+entry.OrderID)
	if err != nil {
		return err
	}
	return d.pay(ctx, order)
}

func addAddress(ctx context.Context, shopper shopClient) (api.Address, error) {
	return post[api.Address](ctx, shopper, "/v1/addresses",
		api.Address{Recipient: "Simulated shopper", Phone: "+1 202 555 0100", Address: "1 Example Road"})
}
