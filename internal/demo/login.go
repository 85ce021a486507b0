package demo

import (
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	pb "example.com/flashsale/proto/flashsale/v1"
)

const (
	tokenLife = 24 * time.Hour
	// memberClaim is what the members-only sample sale asks for.
	memberClaim = "member"
)

func (d *Demo) token(user string, member bool) (string, error) {
	if user == "" || len(user) > pb.MaxUserIDBytes || !utf8.ValidString(user) {
		return "", invalid(fmt.Sprintf("user must be a name of 1 to %d bytes", pb.MaxUserIDBytes))
	}
	claims := jwt.MapClaims{"sub": user, "exp": time.Now().Add(tokenLife).Unix(), memberClaim: member}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(d.options.JWTSecret))
}

func (d *Demo) tokenFor(r *http.Request) (string, error) {
	return d.token(r.FormValue("user"), r.FormValue("member") == "true")
}

// serveToken is the login for curl.
func (d *Demo) serveToken(w http.ResponseWriter, r *http.Request) {
	token, err := d.tokenFor(r)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, token)
}

func (d *Demo) showLogin(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("return_to") == "" {
		// The storefront takes only a token that it has asked for, so let it ask.
		http.Redirect(w, r, "/login", http.StatusSeeOther)
		return
	}
	target, err := returnTo(r)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	d.show(w, r, "login", page{ReturnTo: target.String()})
}

func (d *Demo) logIn(w http.ResponseWriter, r *http.Request) {
	target, err := returnTo(r)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	token, err := d.tokenFor(r)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	// A fragment is sent to no server, so the token reaches no log.
	target.Fragment = "token=" + token
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
}
