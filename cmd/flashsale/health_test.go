package main

import (
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/flashsale/pkg/telemetry"
)

func TestHealthFollowsReadiness(t *testing.T) {
	ask := func(ready error) error {
		node := httptest.NewServer(telemetry.OpsHandler(telemetry.NewRegistry(), func(context.Context) error { return ready }))
		defer node.Close()
		// A container's address has no host.
		t.Setenv("FLASHSALE_OPS_LISTEN", strings.TrimPrefix(node.URL, "http://127.0.0.1"))
		root := rootCommand()
		root.SetArgs([]string{"health"})
		root.SetOut(io.Discard)
		return root.ExecuteContext(t.Context())
	}

	if err := ask(nil); err != nil {
		t.Errorf("a ready node gives %v", err)
	}
	if err := ask(errors.New("Redis is away")); err == nil || !strings.Contains(err.Error(), "Redis is away") {
		t.Errorf("a node that is not ready gives %v, want its reason", err)
	}
}
