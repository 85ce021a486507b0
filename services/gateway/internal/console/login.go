package console

import (
	"net/http"
	"strings"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	cookieName = "flashsale_console"
	// maxLoginBytes keeps the cookie of any token within the 4,096 bytes that a browser stores.
	maxLoginBytes = 2048
	// loginsPerSecond is the allowance of one address, after a burst of 10.
	loginsPerSecond = 1
)

type loginRequest struct {
	Token string `json:"token"`
}

type sessionStatus struct {
	// Actor is empty without a session.
	Actor string `json:"actor"`
}

// actor names the admin whose session the request has.
func (c *console) actor(r *http.Request) (actor string, ok bool) {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return "", false
	}
	token, ok := c.sessions.open(cookie.Value, c.Now())
	if !ok {
		return "", false
	}
	return c.Admins.Authenticate(token)
}

// showSession is for the login page. A link from another site arrives without the strict cookie and is
// sent there, although the operator may have a session.
func (c *console) showSession(w http.ResponseWriter, r *http.Request) {
	actor, _ := c.actor(r)
	httpio.WriteJSON(w, http.StatusOK, sessionStatus{actor})
}

func (c *console) logIn(w http.ResponseWriter, r *http.Request) {
	// Past the limit even the right token is refused, or a guesser could still tell it from the wrong ones.
	if !c.logins.Allow(c.Proxies.Client(r), c.Now()) {
		httpio.WriteProblem(w, problem.New(pb.Code_CODE_RATE_LIMITED, "too many tries to log in; wait a moment").Problem)
		return
	}
	var login loginRequest
	if err := httpio.ReadJSON(r, maxLoginBytes, &login); err != nil {
		httpio.WriteError(r.Context(), c.Log, w, err)
		return
	}
	actor, ok := c.Admins.Authenticate(login.Token)
	if !ok {
		c.Log.WarnContext(r.Context(), "a login to the console failed")
		httpio.WriteProblem(w, problem.New(pb.Code_CODE_UNAUTHENTICATED, "that is not an admin token").Problem)
		return
	}
	c.Log.InfoContext(r.Context(), "logged in to the console", "actor", actor)
	setCookie(w, r, c.sessions.seal(login.Token, c.Now()), int(sessionLife.Seconds()))
	httpio.WriteJSON(w, http.StatusOK, sessionStatus{actor})
}

func (c *console) logOut(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, "", -1)
	httpio.WriteEmpty(w)
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, maxAgeSeconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: maxAgeSeconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		// Origin is the browser's own word on the scheme, so no proxy has to pass that on.
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	})
}
