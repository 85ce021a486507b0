package console

import (
	"net/http"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// consoleHeader marks a request as the console's own. Another origin can send it only after a CORS
// preflight, which the admin port never grants.
const consoleHeader = "X-Flashsale-Console"

// unforged refuses a change that another page may have made the browser ask for. SameSite is not
// enough: the storefront on another port, and every sibling subdomain, count as the same site.
func (c *console) unforged(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		if !reads && (r.Header.Get(consoleHeader) == "" || c.origins.Check(r) != nil) {
			httpio.WriteProblem(w, problem.New(pb.Code_CODE_NOT_ELIGIBLE,
				"a session is good only for requests from the console's own pages; other clients send a bearer token").Problem)
			return
		}
		next(w, r)
	}
}
