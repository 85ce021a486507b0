package httpio

import (
	"net/http"
	"strings"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
)

// HandleRest has a mux answer with a problem whatever it has no route for under the prefix: 405 where
// only the method is wrong, and otherwise 404.
func HandleRest(mux *http.ServeMux, prefix string) {
	mux.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			probe := &http.Request{Method: method, Host: r.Host, URL: r.URL}
			if _, pattern := mux.Handler(probe); strings.HasPrefix(pattern, method+" ") {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			WriteProblem(w, problem.NotFound("route").Problem)
			return
		}
		list := strings.Join(allowed, ", ")
		w.Header().Set("Allow", list)
		body := api.NewProblem(problem.Invalid("this route takes only %s", list).Problem)
		body.Status, body.Title = http.StatusMethodNotAllowed, http.StatusText(http.StatusMethodNotAllowed)
		sendProblem(w, body.Status, Encode(body))
	})
}
