package adminclient

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"example.com/flashsale/internal/api"
)

// Blocks lists the shoppers on the block list.
func (c *Client) Blocks(ctx context.Context) iter.Seq2[api.Block, error] {
	return walk[api.Block](ctx, c, "/blocks", nil)
}

// Block keeps a shopper out of every sale.
func (c *Client) Block(ctx context.Context, userID, reason string) (api.Block, error) {
	return fetch[api.Block](ctx, c, withJSON(http.MethodPut, "/blocks/"+url.PathEscape(userID), api.BlockRequest{Reason: reason}))
}

// Unblock takes a shopper off the block list.
func (c *Client) Unblock(ctx context.Context, userID string) error {
	return c.download(ctx, request{method: http.MethodDelete, path: "/blocks/" + url.PathEscape(userID)}, io.Discard)
}

// Erase deletes a shopper's addresses and the copies on their orders.
func (c *Client) Erase(ctx context.Context, userID string) (api.Erasure, error) {
	return fetch[api.Erasure](ctx, c, request{method: http.MethodPost, path: "/shoppers/" + url.PathEscape(userID) + "/erase"})
}
