package shopper

import (
	"net/http"
	"net/url"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/walltime"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (a *API) getTime(r request) error {
	httpio.WriteJSON(r.w, http.StatusOK, api.Clock{Now: api.Time(r.now.UnixMilli())})
	return nil
}

func (a *API) getSale(r request, sale *catalogue.Sale) error {
	a.Catalogue.Show(r.Context(), sale, r.now).Write(r.w, r.Request)
	return nil
}

func (a *API) listSales(r request) error {
	query, page, err := r.page()
	if err != nil {
		return err
	}
	filter, err := saleFilter(query, a.Zone)
	if err != nil {
		return err
	}
	sales, cursor, err := a.Catalogue.List(r.Context(), filter, page, r.now)
	if err != nil {
		return err
	}
	httpio.WritePublicList(r.w, r.Request, sales, cursor, catalogue.MaxAgeSeconds)
	return nil
}

func saleFilter(query url.Values, zone *time.Location) (catalogue.Filter, error) {
	filter := catalogue.Filter{State: api.SaleState(query.Get("state"))}
	switch filter.State {
	case "", api.SaleScheduled, api.SaleOpen, api.SaleSoldOut, api.SalePaused, api.SaleEnded:
	default:
		return filter, problem.Invalid("state must be scheduled, open, sold_out, paused or ended")
	}
	if text := query.Get("ends_after"); text != "" {
		at, err := walltime.Parse(text, zone)
		if err != nil {
			return filter, problem.Invalid("ends_after: %v", err)
		}
		filter.EndsAfterMs = at.UnixMilli()
	}
	return filter, nil
}
