// Package openapi serves the OpenAPI document of the shopper API, the admin API and the webhook.
package openapi

import (
	"bytes"
	_ "embed"
	"net/http"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"example.com/flashsale/services/gateway/internal/httpio"
)

// The source is YAML, whose anchors spare it most repeats. Not every tool reads those, so it is served as JSON.
//
//go:embed openapi.yaml
var source []byte

// Handler serves the document.
func Handler() http.Handler {
	document := sync.OnceValue(asJSON)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "openapi.json", time.Time{}, bytes.NewReader(document()))
	})
}

func asJSON() []byte {
	var document map[string]any
	if err := yaml.Unmarshal(source, &document); err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	return httpio.Encode(document)
}
