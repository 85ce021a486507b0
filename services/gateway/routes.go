package gateway

import (
	"context"
	"net/http"
	"time"

	"github.com/rs/cors"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"

	"example.com/flashsale/services/gateway/internal/admin"
	"example.com/flashsale/services/gateway/internal/console"
	"example.com/flashsale/services/gateway/internal/httpio"
	"example.com/flashsale/services/gateway/internal/openapi"
	"example.com/flashsale/services/gateway/internal/storefront"
)

const corsMaxAge = 2 * time.Hour

func (s *Service) shopperRoutes(config Config, deps Deps) http.Handler {
	mux := http.NewServeMux()
	s.api.Mount(mux)
	mux.Handle("GET /openapi.json", openapi.Handler())
	mux.Handle("/", storefront.New(config.storefront, storefront.Deps{Demo: deps.Demo != nil}))
	if deps.Demo != nil {
		mux.Handle("/demo/", deps.Demo)
	}
	return traced(deps, allowOrigins(config.corsOrigins, mux))
}

func (s *Service) adminRoutes(config Config, deps Deps) (http.Handler, error) {
	api := admin.New(config.admins(), admin.Deps{
		Shop: deps.Shop, Activity: deps.Activity, Seckill: deps.Seckill, Orders: deps.Orders, Stock: deps.Stock, Line: deps.Line,
		Changed: s.showChange, Log: deps.Log,
	})
	routes, err := console.New(console.Deps{API: api, Admins: config.admins(), Secret: deps.Secret, Proxies: config.limits.Proxies, Log: deps.Log})
	return identified(traced(deps, routes)), err
}

// showChange has this node show an admin's change by the time that they are answered.
func (s *Service) showChange(ctx context.Context) {
	if err := s.catalogue.Refresh(ctx); err != nil {
		s.log.WarnContext(ctx, "a change is stored, and this node will show it later", "error", err)
	}
}

// allowOrigins lets the pages of those origins call the API. Logins are tokens, so cookies are never allowed.
func allowOrigins(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next
	}
	return cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowedHeaders: []string{"Authorization", "Content-Type", "If-None-Match", "Traceparent", "Tracestate"},
		ExposedHeaders: []string{"ETag", "Retry-After", "X-Request-Id"},
		MaxAge:         int(corsMaxAge.Seconds()),
	}).Handler(next)
}

// identified gives every request an id. Only the admin port can afford that.
func identified(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(httpio.Identify(r.Context(), w)))
	})
}

func traced(deps Deps, next http.Handler) http.Handler {
	if !deps.Traced {
		return next
	}
	return otelhttp.NewHandler(next, "gateway")
}
