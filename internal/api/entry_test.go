package api_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"example.com/flashsale/internal/api"
)

func TestAnEntryAppendsWhatMarshalWrites(t *testing.T) {
	full := api.Entry{State: api.Held, OrderID: "o1", ExpiresAt: api.Time(1_900_000_000_120), RetryAfterMS: 250, Position: 7, Ticket: "0af3"}
	for field, value := range reflect.ValueOf(full).Fields() {
		if value.IsZero() {
			t.Errorf("the example lacks %s", field.Name)
		}
	}
	for _, entry := range []api.Entry{full, {State: api.None}, {State: api.Unpaid, ExpiresAt: api.Time(1_900_000_000_000)}} {
		want, err := json.Marshal(entry)
		if got := entry.AppendJSON(nil); err != nil || string(got) != string(want) {
			t.Errorf("got %s, want %s (%v)", got, want, err)
		}
	}
}
