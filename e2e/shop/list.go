package shop

import (
	"maps"
	"net/http"
	"net/url"
	"testing"
)

// Query holds the parameters of a URL.
type Query map[string]string

func (q Query) on(path string) string {
	if len(q) == 0 {
		return path
	}
	values := url.Values{}
	for name, value := range q {
		values.Set(name, value)
	}
	return path + "?" + values.Encode()
}

// List gets one page of any list.
func List[T any](c Client, path string, query Query) Reply[Page[T]] {
	return Call[Page[T]](c, http.MethodGet, query.on(path), nil)
}

// All follows a list's cursor to its end:
//
//	orders := shop.All(t, s.Admin.Orders, shop.Query{"sale_id": sale.ID})
func All[T any](t testing.TB, list func(Query) Reply[Page[T]], filter Query) []T {
	t.Helper()
	query := Query{"limit": "1000"}
	maps.Copy(query, filter)
	var items []T
	for {
		page := list(query).OK(t)
		items = append(items, page.Items...)
		// A feed keeps its cursor at the end, for the reader's next visit.
		if page.NextCursor == "" || len(page.Items) == 0 {
			return items
		}
		query["cursor"] = page.NextCursor
	}
}
