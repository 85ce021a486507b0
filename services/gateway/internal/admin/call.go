package admin

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	maxBodyBytes = 1 << 20
	// answerTime is left after a call's limit, to say that it has run out.
	answerTime = 10 * time.Second
)

// call is a request whose path and query are known to be text.
type call struct {
	w http.ResponseWriter
	r *http.Request
	// id is the route's wildcard, if it has one.
	id    string
	query url.Values
	// streaming is set once a part of the answer is out, and it is too late for a problem.
	streaming bool
}

type handler func(ctx context.Context, c *call) error

func (s *server) serve(limit time.Duration, handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{w: w, r: r}
		switch err := c.run(limit, handle); {
		case err == nil:
		case c.streaming:
			s.Log.WarnContext(r.Context(), "an answer was cut off", "route", r.Pattern, "error", err)
			// Dropping the connection is the only way left to keep half a file from passing for a whole one.
			panic(http.ErrAbortHandler)
		default:
			httpio.WriteError(r.Context(), s.Log, w, err)
		}
	})
}

func (c *call) run(limit time.Duration, handle handler) (err error) {
	if c.id, err = httpio.Path(c.r, "id"); err != nil {
		return err
	}
	if c.query, err = httpio.Query(c.r); err != nil {
		return err
	}
	// The server's own deadlines suit shoppers. A writer that cannot move them has none.
	deadline, connection := time.Now().Add(limit), http.NewResponseController(c.w)
	_ = connection.SetReadDeadline(deadline)
	_ = connection.SetWriteDeadline(deadline.Add(answerTime))
	ctx, cancel := context.WithDeadline(c.r.Context(), deadline)
	defer cancel()
	return handle(ctx, c)
}

func readBody[Body any](c *call) (body Body, err error) {
	err = httpio.ReadStrictJSON(c.r, maxBodyBytes, &body)
	return body, err
}

func reply[Body any](c *call, body Body) error {
	httpio.WriteJSON(c.w, http.StatusOK, body)
	return nil
}

// beginStream sends the headers of an answer that is written piece by piece, with a name to save it
// under if it is a file.
func (c *call) beginStream(contentType, filename string) {
	header := c.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-store")
	if filename != "" {
		header.Set("Content-Disposition", `attachment; filename="`+filename+`"`)
	}
	c.w.WriteHeader(http.StatusOK)
	c.streaming = true
}
