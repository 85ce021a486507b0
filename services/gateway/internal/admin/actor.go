// Package admin serves the admin API under /admin/v1. It translates between JSON and the services,
// which hold the rules.
package admin

import "context"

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
