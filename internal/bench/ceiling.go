package bench

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/bench/load"
	"example.com/flashsale/pkg/heap"
)

// ceilingCommand serves the yardstick until its input ends. It has a process of its own, as the gateway has.
func ceilingCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "ceiling",
		Hidden: true,
		RunE: func(command *cobra.Command, _ []string) error {
			// The roles have this too, and the yardstick should not lose by its lack.
			defer heap.Floor()()
			reply := []byte(`{"state":"queued"}`)
			address, stop, err := serve(command.Context(), "127.0.0.1:0", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(reply) })
			if err != nil {
				return err
			}
			defer stop()
			if _, err := fmt.Fprintln(command.OutOrStdout(), address); err != nil {
				return err
			}
			_, err = io.Copy(io.Discard, command.InOrStdin())
			return err
		},
	}
}

// serve runs a bare server, with not even a timeout, until stop is called.
func serve(ctx context.Context, address string, handler http.HandlerFunc) (at net.Addr, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, nil, err
	}
	server := &http.Server{Handler: handler}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	return listener.Addr(), func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}

func (b *bench) startCeiling(ctx context.Context) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, self, "bench", "ceiling")
	input, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, fmt.Errorf("start the ceiling: %w", err)
	}
	stop = func() {
		_ = input.Close()
		_ = child.Wait()
	}
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		stop()
		return nil, fmt.Errorf("start the ceiling: %w", err)
	}
	b.ceiling = strings.TrimSpace(address)
	return stop, nil
}

// maxCeilingRequests is enough for a steady figure, and keeps the ceiling close in time to its workload.
const maxCeilingRequests = 100_000

// ceilingRate is how many of a workload's own requests the bare handler answers in a second.
func (b *bench) ceilingRate(ctx context.Context, count int, request func(i int) load.Request) (float64, error) {
	sent := min(10*count, maxCeilingRequests)
	result, err := b.driveCeiling(ctx, sent, func(i int) load.Request { return request(i % count) })
	return rate(sent, result.Elapsed), err
}

func (b *bench) driveCeiling(ctx context.Context, count int, request func(i int) load.Request) (load.Result, error) {
	return b.drive(ctx, "ceiling", load.Load{Addresses: []string{b.ceiling}, Count: count, Script: func(conn *load.Conn, i int) error {
		_, err := conn.Expect(request(i), http.StatusOK, `"queued"`)
		return err
	}})
}
