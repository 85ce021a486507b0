// Package storefront serves the shopper's pages. They are one HTML file and the
// scripts under assets/, which use nothing but the public API.
package storefront

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"

	"example.com/flashsale/services/gateway/internal/pages"
)

//go:embed index.html assets
var files embed.FS

// Deps is what the storefront needs to know of the process.
type Deps struct {
	// Demo says that /demo/ is served, and adds the button that sends a crowd.
	Demo bool
}

// pageSettings is the Settings type of assets/settings.js.
type pageSettings struct {
	ShopName   string `json:"shop_name"`
	LoginURL   string `json:"login_url"`
	PaymentURL string `json:"payment_url"`
	Widget     widget `json:"widget,omitzero"`
	Demo       bool   `json:"demo"`
}

// New returns the handler for every path that the API leaves over. config has passed Validate.
func New(config Config, deps Deps) http.Handler {
	settings := pageSettings{config.ShopName, config.LoginURL, config.PaymentURL, config.widget(), deps.Demo}
	var html bytes.Buffer
	if err := template.Must(template.ParseFS(files, "index.html")).Execute(&html, settings); err != nil {
		panic(fmt.Errorf("the embedded storefront page is broken: %w", err))
	}
	page := pages.File("index.html", html.Bytes())

	mux := http.NewServeMux()
	mux.Handle("GET /assets/", pages.Assets(files))
	// The routes of assets/main.js.
	for _, route := range []string{"/{$}", "/sales/{id}", "/orders", "/orders/{id}", "/addresses", "/login"} {
		mux.Handle("GET "+route, page)
	}
	return pages.Secure(mux, settings.Widget.origins...)
}
