// Package admin serves the admin API under /admin/v1. It translates between JSON and the services,
// which hold the rules.
package admin

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// How long a call may take.
const (
	brief = time.Minute
	// long is for the calls that grow with the shop: imports, exports, audits and bulk changes.
	long = time.Hour
)

// Deps is what the admin API needs.
type Deps struct {
	Shop     settings.Shop
	Activity pb.ActivityServiceClient
	Seckill  pb.SeckillServiceClient
	Orders   pb.OrderServiceClient
	Stock    pb.StockServiceClient
	Line     pb.LineServiceClient
	// Changed is called after a sale or a block has changed and before the answer, so that the
	// gateway which took the change shows it at once.
	Changed func(ctx context.Context)
	Log     *slog.Logger
}

type server struct{ Deps }

// New gives the handler of everything under /admin/.
func New(config Config, deps Deps) http.Handler {
	s, mux := &server{deps}, http.NewServeMux()
	route := func(pattern string, limit time.Duration, handle handler) { mux.Handle(pattern, s.serve(limit, handle)) }

	route("GET /admin/v1/settings", brief, s.getSettings)

	route("POST /admin/v1/sales", brief, s.createSale)
	route("GET /admin/v1/sales", brief, s.listSales)
	route("GET /admin/v1/sales/{id}", brief, s.getSale)
	route("PATCH /admin/v1/sales/{id}", brief, s.editSale)
	route("DELETE /admin/v1/sales/{id}", brief, s.deleteSale)
	route("POST /admin/v1/sales/{id}/publish", brief, s.switchSale(pb.Switch_SWITCH_PUBLISH))
	route("POST /admin/v1/sales/{id}/pause", brief, s.switchSale(pb.Switch_SWITCH_PAUSE))
	route("POST /admin/v1/sales/{id}/resume", brief, s.switchSale(pb.Switch_SWITCH_RESUME))
	route("POST /admin/v1/sales/{id}/end", brief, s.switchSale(pb.Switch_SWITCH_END))
	route("POST /admin/v1/sales/{id}/copy", brief, s.copySale)
	route("POST /admin/v1/sales/{id}/stock", long, s.changeStock)
	route("POST /admin/v1/sales/{id}/extend", long, s.extendDeadlines)
	route("GET /admin/v1/sales/{id}/ledger", brief, s.getLedger)
	route("GET /admin/v1/sales/{id}/draw", brief, s.getDraw)

	route("POST /admin/v1/imports", long, s.importSales)
	route("GET /admin/v1/imports", brief, s.listImportRuns)
	route("GET /admin/v1/imports/template", brief, s.getImportTemplate)

	route("GET /admin/v1/orders", brief, s.listOrders)
	route("GET /admin/v1/orders.csv", long, s.exportOrders)
	route("GET /admin/v1/orders/{id}", brief, s.getOrder)
	route("GET /admin/v1/orders/{id}/history", brief, s.getOrderHistory)
	route("POST /admin/v1/orders/{id}/cancel", brief, s.cancelOrder)
	route("POST /admin/v1/orders/{id}/refund", brief, s.refundOrder)
	route("GET /admin/v1/payments", brief, s.listPayments)
	route("POST /admin/v1/payments/{id}/refunded", brief, s.markRefunded)
	route("GET /admin/v1/events", brief, s.listEvents)

	route("GET /admin/v1/blocks", brief, s.listBlocks)
	route("PUT /admin/v1/blocks/{id}", brief, s.block)
	route("DELETE /admin/v1/blocks/{id}", brief, s.unblock)
	route("POST /admin/v1/shoppers/{id}/erase", brief, s.eraseShopper)

	route("GET /admin/v1/actions", brief, s.listActions)
	route("POST /admin/v1/audit", long, s.audit)
	route("GET /admin/v1/dead-letters", brief, s.listDeadLetters)
	route("POST /admin/v1/dead-letters/replay", long, s.replayDeadLetters)

	httpio.HandleRest(mux, "/")
	return config.authenticated(mux)
}

func (s *server) getSettings(ctx context.Context, c *call) error {
	return reply(c, api.Settings{
		Timezone: s.Shop.Zone.String(), Currency: s.Shop.Currency, Now: api.Time(time.Now().UnixMilli()), Actor: actorOf(ctx),
	})
}
