package main

import (
	"encoding/json"
	"io"
	"log"
	"net/http"
	"sync"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const maxEventBytes = 1 << 20

// warehouse receives order events. A real one keeps the orders in its database, and answers after its commit.
type warehouse struct {
	events *standardwebhooks.Webhook

	mu sync.Mutex
	// orders holds the latest version that was seen of each order.
	orders map[string]order
}

func (h *warehouse) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxEventBytes))
	if err != nil || h.events.Verify(body, r.Header) != nil {
		http.Error(w, "the signature does not match", http.StatusUnauthorized)
		return
	}
	var event struct {
		Type string `json:"type"`
		Data order  `json:"data"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	log.Printf("%s %s", event.Type, event.Data.ID)

	h.mu.Lock()
	defer h.mu.Unlock()
	// Events may repeat and overtake each other, so what counts is the order's state in its latest version.
	if order, known := event.Data, h.orders[event.Data.ID]; order.Version > known.Version {
		h.orders[order.ID] = order
		switch {
		case order.State == "paid" && known.State != "paid":
			log.Printf("ship %d of %q for %s", order.Quantity, order.SKU, order.ID)
		case order.State != "paid" && known.State == "paid":
			log.Printf("stop the shipment for %s", order.ID)
		}
	}
	w.WriteHeader(http.StatusNoContent)
}
