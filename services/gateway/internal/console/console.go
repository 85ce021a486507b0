// Package console serves the operator's pages and their login. The pages are browser code on the
// ordinary admin API, so the console can do nothing that the API cannot.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"time"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/gateway/internal/admin"
	"example.com/flashsale/services/gateway/internal/limit"
	"example.com/flashsale/services/gateway/internal/pages"
)

var (
	//go:embed assets
	site embed.FS
	//go:embed index.html
	indexPage []byte
	//go:embed login.html
	loginPage []byte
)

// Deps is what the console needs.
type Deps struct {
	// API serves /admin/v1.
	API    http.Handler
	Admins admin.Config
	// Secret keys the session cookies.
	Secret settings.Secret
	// Proxies are believed when they name the address that a login comes from.
	Proxies limit.Proxies
	// Now is time.Now when nil.
	Now func() time.Time
	Log *slog.Logger
}

type console struct {
	Deps
	sessions sessions
	logins   *limit.Limiter
	origins  http.CrossOriginProtection
}

// New returns the handler of the whole admin port: the console, with the admin API behind it.
func New(deps Deps) (http.Handler, error) {
	if deps.Now == nil {
		deps.Now = time.Now
	}
	sessions, err := newSessions(deps.Secret)
	if err != nil {
		return nil, err
	}
	c := &console{Deps: deps, sessions: sessions, logins: limit.New(loginsPerSecond)}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", c.behindLogin(pages.File("index.html", indexPage)))
	mux.Handle("GET /login", pages.File("login.html", loginPage))
	mux.Handle("GET /assets/", pages.Assets(site))
	mux.HandleFunc("GET /session", c.showSession)
	mux.HandleFunc("POST /session", c.unforged(c.logIn))
	mux.HandleFunc("DELETE /session", c.unforged(c.logOut))
	mux.HandleFunc("/", c.serveAPI)
	return pages.Secure(mux), nil
}

func (c *console) behindLogin(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := c.actor(r); !ok {
			w.Header().Set("Cache-Control", "no-store")
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		page.ServeHTTP(w, r)
	})
}

// serveAPI lets a session stand in for a bearer token. Any other request is the API's to judge.
func (c *console) serveAPI(w http.ResponseWriter, r *http.Request) {
	actor, ok := c.actor(r)
	if !ok || r.Header.Get("Authorization") != "" {
		c.API.ServeHTTP(w, r)
		return
	}
	c.unforged(c.API.ServeHTTP)(w, r.WithContext(admin.WithActor(r.Context(), actor)))
}
