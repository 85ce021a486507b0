package admin

import (
	"context"
	"net/http"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

type actorKey struct{}

// WithActor marks a request as that admin's, so that it needs no bearer token. The console does so
// for a request with a valid session.
func WithActor(ctx context.Context, actor string) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

func actorOf(ctx context.Context) string {
	actor, _ := ctx.Value(actorKey{}).(string)
	return actor
}

// authenticated stands before every route, so that a stranger learns not even which ones exist.
func (c Config) authenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if actorOf(r.Context()) == "" {
			scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			actor, ok := c.Authenticate(strings.TrimSpace(token))
			if !ok || !strings.EqualFold(scheme, "Bearer") {
				httpio.WriteProblem(w, &pb.Problem{Code: pb.Code_CODE_UNAUTHENTICATED})
				return
			}
			r = r.WithContext(WithActor(r.Context(), actor))
		}
		next.ServeHTTP(w, r)
	})
}
