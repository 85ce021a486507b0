package pages

import (
	"net/http"
	"strings"
)

// Secure adds the safety headers to every answer of next. The page may then run
// only its own script files, and no script can turn a string into markup.
//
// widgetOrigins names a third party whose widget the page embeds. Its scripts,
// styles and frames are admitted, and because such scripts do write markup,
// Trusted Types are not enforced.
func Secure(next http.Handler, widgetOrigins ...string) http.Handler {
	policy := contentSecurityPolicy(widgetOrigins)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "strict-origin-when-cross-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
		next.ServeHTTP(w, r)
	})
}

func contentSecurityPolicy(widgetOrigins []string) string {
	sources := strings.Join(append([]string{"'self'"}, widgetOrigins...), " ")
	directives := []string{
		"default-src 'none'",
		"script-src " + sources,
		"style-src " + sources,
		"connect-src " + sources,
		// A sale's picture lives wherever the shop keeps it.
		"img-src 'self' https: http:",
		"base-uri 'none'",
		"form-action 'self'",
		"frame-ancestors 'none'",
	}
	if len(widgetOrigins) > 0 {
		directives = append(directives, "frame-src "+strings.Join(widgetOrigins, " "))
	} else {
		directives = append(directives, "require-trusted-types-for 'script'", "trusted-types 'none'")
	}
	return strings.Join(directives, "; ")
}
