package httpio

import (
	"context"
	"net/http"

	"github.com/rs/xid"

	"example.com/flashsale/pkg/telemetry"
)

const requestIDHeader = "X-Request-Id"

// Identify gives a request an id, if it has none yet. The id goes into the answer's headers, and with the
// context into the logs of every service that the request reaches.
func Identify(ctx context.Context, w http.ResponseWriter) context.Context {
	id := w.Header().Get(requestIDHeader)
	if id == "" {
		id = xid.New().String()
		w.Header().Set(requestIDHeader, id)
	}
	return telemetry.WithRequestID(ctx, id)
}
