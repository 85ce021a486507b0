// Package api holds the JSON of the HTTP API and the webhook, and builds it from the services' messages.
// The gateway writes these types, and the commands read them.
//
// Money is a decimal string beside its currency, and times are in UTC. A list is never null.
package api

import "time"

// List is one page of a list.
type List[T any] struct {
	Items []T `json:"items"`
	// NextCursor is empty on the last page.
	NextCursor string `json:"next_cursor"`
}

// NewList converts a page of messages.
func NewList[From, T any](items []From, nextCursor string, convert func(From) T) List[T] {
	return List[T]{Items: Map(items, convert), NextCursor: nextCursor}
}

// Map converts each item. The result is never nil, so JSON shows no items as [].
func Map[From, T any](items []From, convert func(From) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Time converts the services' Unix milliseconds. 0 gives the zero time.
func Time(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func nullableTime(ms int64) *time.Time {
	if ms == 0 {
		return nil
	}
	return new(Time(ms))
}

// Clock is the time that decides when a sale opens.
type Clock struct {
	Now time.Time `json:"now"`
}
