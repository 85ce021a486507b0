package adminclient

import (
	"context"
	"iter"
	"net/http"

	"example.com/flashsale/internal/api"
)

// Settings tells the shop's zone, currency and time, and the caller's name.
func (c *Client) Settings(ctx context.Context) (api.Settings, error) {
	return fetch[api.Settings](ctx, c, get("/settings", nil))
}

// Audit checks the promises. What differs is in the result, and is not an error.
func (c *Client) Audit(ctx context.Context, request api.AuditRequest) (api.Audit, error) {
	return fetch[api.Audit](ctx, c, withJSON(http.MethodPost, "/audit", request))
}

// Actions lists who changed what, newest first. Each filter is off when empty.
func (c *Client) Actions(ctx context.Context, subject, actor string) iter.Seq2[api.Action, error] {
	return walk[api.Action](ctx, c, "/actions", values(map[string]string{"subject": subject, "actor": actor}))
}

// DeadLetters lists up to 1,000 of the messages that the worker gave up on.
func (c *Client) DeadLetters(ctx context.Context) iter.Seq2[api.DeadLetter, error] {
	return walk[api.DeadLetter](ctx, c, "/dead-letters", nil)
}

// ReplayDeadLetters queues the dead letters again.
func (c *Client) ReplayDeadLetters(ctx context.Context, request api.ReplayRequest) (api.Replay, error) {
	return fetch[api.Replay](ctx, c, withJSON(http.MethodPost, "/dead-letters/replay", request))
}
