package load_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"example.com/flashsale/internal/bench/load"
)

func TestConnectionsAreSharedOutAmongTheAddresses(t *testing.T) {
	const connections = 4
	var addresses []string
	for _, name := range []string{"a", "b"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, name) }))
		t.Cleanup(server.Close)
		addresses = append(addresses, server.Listener.Addr().String())
	}

	// No script ends before all have begun, so each has a connection of its own.
	var begun sync.WaitGroup
	begun.Add(connections)
	answers := make([]string, connections)
	_, err := load.Load{Addresses: addresses, Connections: connections, Count: connections, Script: func(conn *load.Conn, i int) error {
		begun.Done()
		begun.Wait()
		_, body, err := conn.Do(load.Request{Method: http.MethodGet, Path: "/"})
		answers[i] = string(body)
		return err
	}}.Run(t.Context())

	slices.Sort(answers)
	if want := []string{"a", "a", "b", "b"}; err != nil || !slices.Equal(answers, want) {
		t.Errorf("the answers came from %v, %v; want %v", answers, err, want)
	}
}
