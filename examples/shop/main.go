// Command shop is the smallest shop that can stand beside flashsale. It logs shoppers in, reports their
// payments and receives order events. Anyone can log in under any name and no money moves, so it is for
// loopback only. docs/integration.md shows how to run it.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

type shop struct {
	flashsaleURL, adminURL string
	jwtSecret, adminToken  string
	notices                *standardwebhooks.Webhook
	client                 *http.Client
}

func main() {
	log.Fatal(run())
}

func run() error {
	s := &shop{
		flashsaleURL: cmp.Or(os.Getenv("FLASHSALE_URL"), "http://127.0.0.1:8080"),
		adminURL:     cmp.Or(os.Getenv("FLASHSALE_ADMIN_URL"), "http://127.0.0.1:8081"),
		jwtSecret:    os.Getenv("FLASHSALE_JWT_SECRET"),
		adminToken:   os.Getenv("FLASHSALE_ADMIN_TOKEN"),
		client:       &http.Client{Timeout: 10 * time.Second},
	}
	if s.jwtSecret == "" || s.adminToken == "" {
		return errors.New("FLASHSALE_JWT_SECRET and FLASHSALE_ADMIN_TOKEN are required, with the values that flashsale has")
	}
	var err error
	if s.notices, err = standardwebhooks.NewWebhook(os.Getenv("FLASHSALE_PAYMENT_SECRET")); err != nil {
		return fmt.Errorf("FLASHSALE_PAYMENT_SECRET: %w", err)
	}
	events, err := standardwebhooks.NewWebhook(os.Getenv("FLASHSALE_WEBHOOK_SECRET"))
	if err != nil {
		return fmt.Errorf("FLASHSALE_WEBHOOK_SECRET: %w", err)
	}

	mux := http.NewServeMux()
	mux.Handle("GET /login", page(`<form method="post"><label>Name <input name="user" required></label> <button>Log in</button></form>`))
	mux.HandleFunc("POST /login", s.logIn)
	mux.Handle("GET /pay", page(`<form method="post"><button>Pay</button></form>`))
	mux.HandleFunc("POST /pay", s.pay)
	mux.Handle("POST /webhooks", &warehouse{events: events, orders: map[string]order{}})

	server := &http.Server{Addr: cmp.Or(os.Getenv("SHOP_LISTEN"), "127.0.0.1:8090"), Handler: mux, ReadTimeout: 10 * time.Second}
	log.Printf("the example shop is at http://%s", server.Addr)
	return server.ListenAndServe()
}

// page shows a form, which is posted to the same address and so keeps the storefront's query.
func page(form string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Example shop</title>%s</html>`, form)
	}
}

// returnTo gives the storefront's page that sent the shopper here. Any other address is passed over, or a
// crafted link could collect the shopper's token.
func (s *shop) returnTo(r *http.Request) (string, bool) {
	target := r.FormValue("return_to")
	return target, strings.HasPrefix(target, s.flashsaleURL+"/")
}
