package demo

import (
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"

	"example.com/flashsale/internal/api"
)

const maxBodyBytes = 16 << 10

//go:embed pages.html static
var files embed.FS

// guard keeps other sites from using the demo through a visitor's browser.
func guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, maxBodyBytes))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=3600")
	http.ServeFileFS(w, r, files, "static/"+r.PathValue("name"))
}

func parsePages() *template.Template { return template.Must(template.ParseFS(files, "pages.html")) }

// page is what the templates show.
type page struct {
	ReturnTo string
	Order    api.Order
}

func (d *Demo) show(w http.ResponseWriter, r *http.Request, name string, content page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := d.pages.ExecuteTemplate(w, name, content); err != nil {
		d.options.Log.WarnContext(r.Context(), "a demo page was not sent", "page", name, "error", err)
	}
}

// fail passes on a refusal of the API, and logs anything else.
func (d *Demo) fail(w http.ResponseWriter, r *http.Request, err error) {
	if refusal, ok := errors.AsType[*api.Problem](err); ok {
		http.Error(w, refusal.Detail, refusal.Code.Status())
		return
	}
	d.options.Log.WarnContext(r.Context(), "a demo page failed", "path", r.URL.Path, "error", err)
	http.Error(w, "the shop did not answer; try again", http.StatusBadGateway)
}

func invalid(detail string) *api.Problem {
	return &api.Problem{Status: http.StatusBadRequest, Code: api.CodeInvalidRequest, Detail: detail}
}

// returnTo reads where the shopper goes next. As a real login page must, it
// accepts only the storefront, because the token goes there too.
func returnTo(r *http.Request) (*url.URL, error) {
	target, err := url.Parse(r.FormValue("return_to"))
	if err != nil || target.Host != r.Host || target.Scheme != "http" && target.Scheme != "https" {
		return nil, invalid("return_to must be a page of this storefront")
	}
	return target, nil
}
