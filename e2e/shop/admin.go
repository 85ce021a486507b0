package shop

import (
	"net/http"
	"net/url"
)

const adminSales = "/admin/v1/sales"

// Admin calls the admin API.
type Admin struct{ Client }

// With returns the same admin, sending requests in another way.
func (a Admin) With(options ...CallOption) Admin { return Admin{a.with(options...)} }

// CreateSale is POST /admin/v1/sales.
func (a Admin) CreateSale(fields SaleFields) Reply[Sale] {
	return Call[Sale](a.Client, http.MethodPost, adminSales, fields)
}

// Sales is GET /admin/v1/sales.
func (a Admin) Sales(query Query) Reply[Page[Sale]] { return List[Sale](a.Client, adminSales, query) }

// Sale is GET /admin/v1/sales/{id}.
func (a Admin) Sale(id string) Reply[Sale] {
	return Call[Sale](a.Client, http.MethodGet, adminSales+"/"+id, nil)
}

// EditSale is PATCH /admin/v1/sales/{id}.
func (a Admin) EditSale(id string, changes SaleFields) Reply[Sale] {
	return Call[Sale](a.Client, http.MethodPatch, adminSales+"/"+id, changes)
}

// Publish is POST /admin/v1/sales/{id}/publish.
func (a Admin) Publish(id string) Reply[Sale] { return a.act(id, "publish", nil) }

// Pause is POST /admin/v1/sales/{id}/pause.
func (a Admin) Pause(id string) Reply[Sale] { return a.act(id, "pause", nil) }

// Resume is POST /admin/v1/sales/{id}/resume.
func (a Admin) Resume(id string) Reply[Sale] { return a.act(id, "resume", nil) }

// End is POST /admin/v1/sales/{id}/end.
func (a Admin) End(id string) Reply[Sale] { return a.act(id, "end", nil) }

// ChangeStock is POST /admin/v1/sales/{id}/stock.
func (a Admin) ChangeStock(id string, delta int, idempotencyKey string) Reply[Sale] {
	return a.With(Header("Idempotency-Key", idempotencyKey)).act(id, "stock", map[string]int{"delta": delta})
}

func (a Admin) act(id, action string, body any) Reply[Sale] {
	return Call[Sale](a.Client, http.MethodPost, adminSales+"/"+id+"/"+action, body)
}

// Ledger is GET /admin/v1/sales/{id}/ledger.
func (a Admin) Ledger(id string) Reply[Ledger] {
	return Call[Ledger](a.Client, http.MethodGet, adminSales+"/"+id+"/ledger", nil)
}

// Import is POST /admin/v1/imports.
func (a Admin) Import(file []byte, options url.Values) Reply[Import] {
	client := a.with(Header("Content-Type", "application/octet-stream"))
	return Call[Import](client, http.MethodPost, "/admin/v1/imports?"+options.Encode(), file)
}

// Orders is GET /admin/v1/orders.
func (a Admin) Orders(query Query) Reply[Page[Order]] {
	return List[Order](a.Client, "/admin/v1/orders", query)
}

// Order is GET /admin/v1/orders/{id}.
func (a Admin) Order(id string) Reply[Order] {
	return Call[Order](a.Client, http.MethodGet, "/admin/v1/orders/"+id, nil)
}

// CancelOrder is POST /admin/v1/orders/{id}/cancel.
func (a Admin) CancelOrder(id string, restock bool) Reply[Order] {
	return a.revoke(id, "cancel", restock)
}

// RefundOrder is POST /admin/v1/orders/{id}/refund.
func (a Admin) RefundOrder(id string, restock bool) Reply[Order] {
	return a.revoke(id, "refund", restock)
}

func (a Admin) revoke(id, action string, restock bool) Reply[Order] {
	return Call[Order](a.Client, http.MethodPost, "/admin/v1/orders/"+id+"/"+action, map[string]bool{"restock": restock})
}

// ExportOrders is GET /admin/v1/orders.csv. The file is the reply's Body.
func (a Admin) ExportOrders(query Query) Reply[NoValue] {
	return a.Do(http.MethodGet, query.on("/admin/v1/orders.csv"), nil)
}

// Payments is GET /admin/v1/payments.
func (a Admin) Payments(query Query) Reply[Page[Payment]] {
	return List[Payment](a.Client, "/admin/v1/payments", query)
}

// MarkRefunded is POST /admin/v1/payments/{id}/refunded.
func (a Admin) MarkRefunded(paymentID string) Reply[Payment] {
	return Call[Payment](a.Client, http.MethodPost, "/admin/v1/payments/"+url.PathEscape(paymentID)+"/refunded", nil)
}

// Events is GET /admin/v1/events.
func (a Admin) Events(query Query) Reply[Page[Event]] {
	return List[Event](a.Client, "/admin/v1/events", query)
}
