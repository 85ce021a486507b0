package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"example.com/flashsale/e2e/shop"
)

// sample is shop.json.
type sample struct {
	// Orders has an order in every state, a stock cut and one free unit.
	Orders shop.Sale
	// Line is sold out, with two shoppers waiting. Draw is drawn, and its losers wait.
	Line, Draw shop.Sale
	// Pending has the work that was under way.
	Pending shop.Sale
	// Queue is where its messages were.
	Queue   string `json:",omitzero"`
	Answers []answer
}

// answer is what a GET gave.
type answer struct {
	// Shopper is empty for the admin API.
	Shopper string `json:",omitzero"`
	Path    string
	Body    json.RawMessage
}

func (a answer) ask(s *shop.Shop) (json.RawMessage, error) {
	client := s.Admin.Client
	if a.Shopper != "" {
		client = s.Shopper(a.Shopper).Client
	}
	return shop.Call[json.RawMessage](client, http.MethodGet, a.Path, nil).Result()
}

// check asks again. A later version may add fields, and must give all of the old ones.
func (a answer) check(s *shop.Shop) error {
	body, err := a.ask(s)
	if err != nil {
		return err
	}
	var got, want any
	if err := errors.Join(json.Unmarshal(body, &got), json.Unmarshal(a.Body, &want)); err != nil {
		return err
	}
	return covers(a.Path, got, want)
}

// volatile are the fields that tell of Redis or the queue at one moment, and not of stored data.
var volatile = []string{"available", "loaded", "backlog", "retry_after_ms"}

func covers(path string, got, want any) error {
	var errs []error
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name := range want {
			if !slices.Contains(volatile, name) {
				errs = append(errs, covers(path+"."+name, fields[name], want[name]))
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return shop.Want("the length of "+path, len(items), len(want))
		}
		for i := range want {
			errs = append(errs, covers(fmt.Sprintf("%s[%d]", path, i), items[i], want[i]))
		}
	default:
		return shop.Want(path, got, want)
	}
	return errors.Join(errs...)
}
