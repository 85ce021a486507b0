package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// logIn mints a token. A real shop takes the shopper from its own session instead of a form.
func (s *shop) logIn(w http.ResponseWriter, r *http.Request) {
	user := r.PostFormValue("user")
	if user == "" {
		http.Error(w, "user is required", http.StatusBadRequest)
		return
	}
	claims := jwt.RegisteredClaims{Subject: user, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(s.jwtSecret))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if target, ok := s.returnTo(r); ok {
		// A fragment reaches the page, but no server and so no log.
		http.Redirect(w, r, target+"#token="+token, http.StatusSeeOther)
		return
	}
	_, _ = fmt.Fprint(w, token)
}
