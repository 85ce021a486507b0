// Package demo plays the shop that flashsale would stand beside, for `flashsale
// demo` only: its goods, its login, its payment page and a crowd of customers.
// Like a real shop, it reaches flashsale only through the HTTP APIs.
//
// Anyone who can reach these routes can be any shopper and pay for nothing.
package demo

import (
	"context"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/pkg/loop"
)

const restockInterval = time.Minute

// Options are the secrets that a shop shares with flashsale.
type Options struct {
	JWTSecret, PaymentSecret, AdminToken string
	Log                                  *slog.Logger
}

// Demo serves the routes under /demo/, which it expects with that prefix.
type Demo struct {
	http.Handler
	options Options
	pages   *template.Template
	crowds  chan crowdOrder
	seeded  chan struct{}

	// Run sets these before it closes seeded, and handlers read them only afterwards.
	admin *adminclient.Client
	shop  shopClient
}

// New makes a demo. Its login works at once, and the rest once Run has seeded the goods.
func New(options Options) *Demo {
	d := &Demo{options: options, pages: parsePages(), crowds: make(chan crowdOrder), seeded: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /demo/static/{name}", serveStatic)
	mux.HandleFunc("GET /demo/token", d.serveToken)
	mux.HandleFunc("GET /demo/login", d.showLogin)
	mux.HandleFunc("POST /demo/login", d.logIn)
	mux.HandleFunc("GET /demo/pay", d.onceSeeded(d.showPayment))
	mux.HandleFunc("POST /demo/pay", d.onceSeeded(d.takePayment))
	mux.HandleFunc("POST /demo/crowd", d.onceSeeded(d.orderCrowd))
	d.Handler = guard(mux)
	return d
}

// Seeded is closed once the sample goods are on sale.
func (d *Demo) Seeded() <-chan struct{} { return d.seeded }

// Run puts the sample goods on sale, replaces those that end, and sends the
// crowds that are asked for, until ctx ends. It returns nil on a clean stop.
func (d *Demo) Run(ctx context.Context, shopURL, adminURL string) error {
	d.admin, d.shop = adminclient.New(adminURL, d.options.AdminToken), newShopClient(shopURL)
	defer d.shop.http.CloseIdleConnections()

	err := loop.Until(ctx, d.options.Log, "seed the sample goods", func(ctx context.Context) error {
		return finalIfRefused(d.seed(ctx))
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("seed the sample goods: %w", err)
	}
	if err == nil {
		close(d.seeded)
	}

	var jobs sync.WaitGroup
	jobs.Go(func() { loop.Every(ctx, d.options.Log, "replace the sample goods", restockInterval, nil, d.restock) })
	jobs.Go(func() { d.sendCrowds(ctx) })
	jobs.Wait()
	return nil
}

func (d *Demo) onceSeeded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-d.seeded:
			next(w, r)
		case <-r.Context().Done():
		}
	}
}
