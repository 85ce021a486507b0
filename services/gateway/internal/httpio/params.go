package httpio

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// maxPathValueBytes is above the longest id of any kind.
const maxPathValueBytes = 512

// Path gives a wildcard of the route. A value that is not UTF-8 would fail the whole gRPC batch that
// carried it, so it is refused here.
func Path(r *http.Request, name string) (string, error) {
	value := r.PathValue(name)
	if len(value) > maxPathValueBytes || !utf8.ValidString(value) {
		return "", problem.Invalid("%s must be UTF-8 text of at most %d bytes", name, maxPathValueBytes)
	}
	return value, nil
}

// Query gives the query's values, all of which are UTF-8.
func Query(r *http.Request) (url.Values, error) {
	if r.URL.RawQuery == "" {
		return nil, nil
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, problem.Invalid("the query is not well formed: %.100v", err)
	}
	for name, values := range query {
		for _, value := range values {
			if !utf8.ValidString(value) {
				return nil, problem.Invalid("the query's %.40q is not UTF-8", name)
			}
		}
	}
	return query, nil
}

// Page reads a list's cursor and limit.
func Page(query url.Values) (*pb.Page, error) {
	page := &pb.Page{Cursor: query.Get("cursor")}
	if text := query.Get("limit"); text != "" {
		limit, err := strconv.Atoi(text)
		if err != nil || limit < 1 || limit > paging.MaxLimit {
			return nil, problem.Invalid("limit must be from 1 to %d", paging.MaxLimit)
		}
		page.Limit = int32(limit)
	}
	return page, nil
}

// OrderState reads the state by which a list of orders is filtered, which is unspecified if there is none.
func OrderState(query url.Values) (pb.State, error) {
	state, known := pb.States.Parse(query.Get("state"))
	if !known || state != pb.State_STATE_UNSPECIFIED && !state.OfOrder() {
		return 0, problem.Invalid("state must be one of %s", strings.Join(pb.States.All()[pb.State_STATE_HELD-1:], ", "))
	}
	return state, nil
}
