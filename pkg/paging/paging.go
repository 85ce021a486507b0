// Package paging gives every list the same limits and opaque cursors.
package paging

import (
	"encoding/base64"
	"encoding/json"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// The number of items on a page.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
)

// Parse gives a page's limit, and the key of the last item on the page before, which is nil for the
// first page. Key is the list's sort key: any type that JSON can hold.
func Parse[Key any](page *pb.Page) (after *Key, limit int, err error) {
	limit = int(page.GetLimit())
	if limit < 0 || limit > MaxLimit {
		return nil, 0, problem.Invalid("limit must be from 1 to %d", MaxLimit)
	}
	if limit == 0 {
		limit = DefaultLimit
	}
	if page.GetCursor() == "" {
		return nil, limit, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(page.GetCursor())
	if err != nil || json.Unmarshal(raw, &after) != nil || after == nil {
		return nil, 0, problem.Invalid("cursor must be the next_cursor of an earlier page of this list")
	}
	return after, limit, nil
}

// Cursor names the place after the item with that key.
func Cursor[Key any](key Key) string {
	raw, err := json.Marshal(key)
	if err != nil {
		panic(err) // the key's type is wrong, whatever its value
	}
	return base64.RawURLEncoding.EncodeToString(raw)
}

// Cut takes up to limit+1 items, and gives the page and, if there is more, the next cursor.
func Cut[Item, Key any](items []Item, limit int, key func(Item) Key) ([]Item, string) {
	if len(items) <= limit {
		return items, ""
	}
	return items[:limit], Cursor(key(items[limit-1]))
}
