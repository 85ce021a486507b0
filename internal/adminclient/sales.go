package adminclient

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"example.com/flashsale/internal/api"
)

// SaleFilter narrows the list of sales. Each field is off when empty, and a bound is a time or a date.
type SaleFilter struct {
	SKU, EndsAfter, StartsBefore string
}

func salePath(id string) string { return "/sales/" + url.PathEscape(id) }

// Sales lists the sales, drafts too, by start time.
func (c *Client) Sales(ctx context.Context, filter SaleFilter) iter.Seq2[api.AdminSale, error] {
	query := values(map[string]string{"sku": filter.SKU, "ends_after": filter.EndsAfter, "starts_before": filter.StartsBefore})
	return walk[api.AdminSale](ctx, c, "/sales", query)
}

// Sale reads one sale.
func (c *Client) Sale(ctx context.Context, id string) (api.AdminSale, error) {
	return fetch[api.AdminSale](ctx, c, get(salePath(id), nil))
}

// CreateSale stores a draft.
func (c *Client) CreateSale(ctx context.Context, input api.SaleInput) (api.AdminSale, error) {
	return fetch[api.AdminSale](ctx, c, withJSON(http.MethodPost, "/sales", input))
}

// EditSale changes the fields that are given.
func (c *Client) EditSale(ctx context.Context, id string, changes api.SaleInput) (api.AdminSale, error) {
	return fetch[api.AdminSale](ctx, c, withJSON(http.MethodPatch, salePath(id), changes))
}

// DeleteSale removes a draft.
func (c *Client) DeleteSale(ctx context.Context, id string) error {
	return c.download(ctx, request{method: http.MethodDelete, path: salePath(id)}, io.Discard)
}

// Publish shows a sale to shoppers. If its start has passed, it is on sale when Publish returns.
func (c *Client) Publish(ctx context.Context, id string) (api.AdminSale, error) {
	return c.switchSale(ctx, id, "/publish")
}

// Pause stops new wins.
func (c *Client) Pause(ctx context.Context, id string) (api.AdminSale, error) {
	return c.switchSale(ctx, id, "/pause")
}

// Resume ends a pause.
func (c *Client) Resume(ctx context.Context, id string) (api.AdminSale, error) {
	return c.switchSale(ctx, id, "/resume")
}

// End ends a sale now.
func (c *Client) End(ctx context.Context, id string) (api.AdminSale, error) {
	return c.switchSale(ctx, id, "/end")
}

func (c *Client) switchSale(ctx context.Context, id, step string) (api.AdminSale, error) {
	return fetch[api.AdminSale](ctx, c, request{method: http.MethodPost, path: salePath(id) + step})
}

// CopySale makes a draft of the same goods at another start.
func (c *Client) CopySale(ctx context.Context, id, startsAt string) (api.AdminSale, error) {
	return fetch[api.AdminSale](ctx, c, withJSON(http.MethodPost, salePath(id)+"/copy", api.CopyRequest{StartsAt: startsAt}))
}

// ChangeStock adds or cuts units, once for each key.
func (c *Client) ChangeStock(ctx context.Context, id string, delta int64, key string) (api.AdminSale, error) {
	change := withJSON(http.MethodPost, salePath(id)+"/stock", api.StockChange{Delta: delta})
	change.header.Set("Idempotency-Key", key)
	return fetch[api.AdminSale](ctx, c, change)
}

// ExtendDeadlines moves the deadlines of a sale's unpaid orders forward.
func (c *Client) ExtendDeadlines(ctx context.Context, id, until string) (api.Extension, error) {
	return fetch[api.Extension](ctx, c, withJSON(http.MethodPost, salePath(id)+"/extend", api.ExtendRequest{Until: until}))
}

// Ledger counts a sale's units.
func (c *Client) Ledger(ctx context.Context, id string) (api.Ledger, error) {
	return fetch[api.Ledger](ctx, c, get(salePath(id)+"/ledger", nil))
}
