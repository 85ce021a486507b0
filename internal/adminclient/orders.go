package adminclient

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"example.com/flashsale/internal/api"
)

// OrderFilter narrows a list of orders. Each field is off when empty, and a bound is a time or a date.
type OrderFilter struct {
	SaleID, UserID string
	State          api.State
	From, To       string
}

func (f OrderFilter) query() url.Values {
	return values(map[string]string{"sale_id": f.SaleID, "user_id": f.UserID, "state": string(f.State), "from": f.From, "to": f.To})
}

func orderPath(id string) string { return "/orders/" + url.PathEscape(id) }

// Orders lists orders, newest first.
func (c *Client) Orders(ctx context.Context, filter OrderFilter) iter.Seq2[api.Order, error] {
	return walk[api.Order](ctx, c, "/orders", filter.query())
}

// ExportOrders downloads orders as CSV, oldest first.
func (c *Client) ExportOrders(ctx context.Context, filter OrderFilter, to io.Writer) error {
	return c.download(ctx, get("/orders.csv", filter.query()), to)
}

// Order reads one order.
func (c *Client) Order(ctx context.Context, id string) (api.Order, error) {
	return fetch[api.Order](ctx, c, get(orderPath(id), nil))
}

// OrderHistory lists what happened to an order, oldest first.
func (c *Client) OrderHistory(ctx context.Context, id string) iter.Seq2[api.Step, error] {
	return walk[api.Step](ctx, c, orderPath(id)+"/history", nil)
}

// CancelOrder cancels a held or unpaid order.
func (c *Client) CancelOrder(ctx context.Context, id string, restock bool) (api.Order, error) {
	return fetch[api.Order](ctx, c, withJSON(http.MethodPost, orderPath(id)+"/cancel", api.RevokeRequest{Restock: &restock}))
}

// RefundOrder turns a paid order into a refund that is due.
func (c *Client) RefundOrder(ctx context.Context, id string, restock bool) (api.Order, error) {
	return fetch[api.Order](ctx, c, withJSON(http.MethodPost, orderPath(id)+"/refund", api.RevokeRequest{Restock: &restock}))
}

// Payments lists the payments in a state, or all of them for the empty one.
func (c *Client) Payments(ctx context.Context, state api.PaymentState) iter.Seq2[api.Payment, error] {
	return walk[api.Payment](ctx, c, "/payments", values(map[string]string{"state": string(state)}))
}

// MarkRefunded records that a payment was paid back.
func (c *Client) MarkRefunded(ctx context.Context, paymentID string) (api.Payment, error) {
	return fetch[api.Payment](ctx, c, request{method: http.MethodPost, path: "/payments/" + url.PathEscape(paymentID) + "/refunded"})
}
