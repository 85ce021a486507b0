package drills

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"example.com/flashsale/e2e/shop"
)

// collector stands in for an OpenTelemetry collector.
type collector struct {
	mu sync.Mutex
	// spans is keyed by span id.
	spans map[string]span
}

type span struct{ service, name, parent string }

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var export otlp.TracesData
	body, err := io.ReadAll(r.Body)
	if err != nil || proto.Unmarshal(body, &export) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range export.ResourceSpans {
		var service string
		for _, attribute := range resource.Resource.Attributes {
			if attribute.Key == "service.name" {
				service = attribute.Value.GetStringValue()
			}
		}
		for _, scope := range resource.ScopeSpans {
			for _, one := range scope.Spans {
				c.spans[string(one.SpanId)] = span{service, one.Name, string(one.ParentSpanId)}
			}
		}
	}
}

// ancestry lists the service's span of that name and all above it, a line each.
func (c *collector) ancestry(service, name string) (lines string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, found := range c.spans {
		if found.service == service && found.name == name {
			for known := true; known; found, known = c.spans[found.parent] {
				lines += fmt.Sprintln(found.service, found.name)
			}
		}
	}
	return lines
}

func TestTraceFollowsAnEntryFromHTTPToItsOrder(t *testing.T) {
	traces := &collector{spans: map[string]span{}}
	server := httptest.NewServer(traces)
	t.Cleanup(server.Close)
	s := start(t, shop.Set("FLASHSALE_TRACE_URL", server.URL+"/v1/traces"), shop.Set("FLASHSALE_TRACE_SHARE", "1"))
	s.NewShopper().Win(t, s.OpenSale(t))

	shop.Eventually(t, func() error {
		return mentions(traces.ancestry("flashsale-order", "flashsale.v1.StockService/StoreWins"),
			"flashsale-worker work", "flashsale-seckill flashsale.v1.SeckillService/Enter", "flashsale-gateway POST /v1/sales/{id}/entry")
	})
}
