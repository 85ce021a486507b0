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

// warehouse receives order events. A real one keeps the versions in its database, and answers after its commit.
type warehouse struct {
	events *standardwebhooks.Webhook

	mu sync.Mutex
	// versions holds the latest version that was seen of each order.
	versions map[string]int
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

	h.mu.Lock()
	defer h.mu.Unlock()
	// An event may come more than once, and only a later version of the order is news.
	if order := event.Data; order.Version > h.versions[order.ID] {
		h.versions[order.ID] = order.Version
		log.Printf("%s %s", event.Type, order.ID)
		if event.Type == "order.paid" {
			log.Printf("ship %d of %q for %s", order.Quantity, order.SKU, order.ID)
		}
	}
	w.WriteHeader(http.StatusNoContent)
}
