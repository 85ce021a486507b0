// Package load is an HTTP/1.1 load generator: a fixed number of connections, each with one request in
// flight. It writes and reads the protocol itself, because net/http's client costs more than a bare
// server does, and on a shared machine that cost would flatter whatever is compared with the ceiling.
package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
	"golang.org/x/sync/errgroup"
)

const (
	// runTimeout ends a run that the system has stopped answering.
	runTimeout = 30 * time.Minute
	// busyPause is shorter than Retry-After asks, so that the system is never left idle.
	busyPause = 50 * time.Millisecond
	maxBusy   = 1200
)

// Script is what a load does with one shopper, or one request, on a connection that it has to itself.
type Script func(conn *Conn, i int) error

// Load is a number of runs of a script.
type Load struct {
	// Addresses are the servers' hosts and ports, among which the connections are shared out.
	Addresses   []string
	Connections int
	Count       int
	Script      Script
	// Finish, if set, runs on each connection once all scripts have ended, with the number of its last one.
	// It counts in the elapsed time, but not in the percentiles.
	Finish Script
	// Progress, if set, is told now and then how many scripts have begun.
	Progress func(begun int)
}

// Result is what a load measured.
type Result struct {
	// Elapsed runs from the first request until the last connection has finished.
	Elapsed time.Duration
	// P50 and P99 are of the time that a script took.
	P50, P99 time.Duration
	// Busy counts the answers that said to try again, which the load did.
	Busy int64
}

// Run stops at the first script that fails.
func (l Load) Run(ctx context.Context) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	running, ctx := errgroup.WithContext(ctx)
	conns := make([]*Conn, min(l.Connections, l.Count))
	for i := range conns {
		address := l.Addresses[i%len(l.Addresses)]
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return Result{}, err
		}
		context.AfterFunc(ctx, func() { _ = socket.Close() })
		conns[i] = newConn(socket, address)
	}

	var next atomic.Int64
	took := make([]time.Duration, l.Count)
	began := time.Now()
	var sending sync.WaitGroup
	sending.Add(len(conns))
	for _, conn := range conns {
		running.Go(func() error {
			last, err := l.drive(conn, &next, took)
			sending.Done()
			if err != nil || l.Finish == nil || last < 0 {
				return err
			}
			sending.Wait()
			return l.Finish(conn, last)
		})
	}
	err := running.Wait()
	result := Result{Elapsed: time.Since(began)}

	times := hdrhistogram.New(1, runTimeout.Microseconds(), 3)
	for _, one := range took {
		err = cmp.Or(err, times.RecordValue(one.Microseconds()))
	}
	result.P50, result.P99 = time.Duration(times.ValueAtQuantile(50))*time.Microsecond, time.Duration(times.ValueAtQuantile(99))*time.Microsecond
	for _, conn := range conns {
		result.Busy += conn.busy
	}
	return result, err
}

func (l Load) drive(conn *Conn, next *atomic.Int64, took []time.Duration) (last int, err error) {
	last, began := -1, time.Now()
	for i := int(next.Add(1)) - 1; i < l.Count; i = int(next.Add(1)) - 1 {
		if l.Progress != nil && i%4096 == 0 {
			l.Progress(i)
		}
		if err := l.Script(conn, i); err != nil {
			return last, err
		}
		now := time.Now()
		took[i], began, last = now.Sub(began), now, i
	}
	return last, nil
}

// Expect sends a request until the answer is not busy, and fails unless it has that status and holds that
// text. The body is good until the connection's next request.
func (c *Conn) Expect(request Request, status int, text string) ([]byte, error) {
	got, body, err := c.Do(request)
	if err == nil && (got != status || !bytes.Contains(body, []byte(text))) {
		err = fmt.Errorf("%s %s answered %d %s, want %d with %s", request.Method, request.Path, got, body, status, text)
	}
	return body, err
}

// Do sends a request until the answer is neither busy nor rate_limited.
func (c *Conn) Do(request Request) (status int, body []byte, err error) {
	for range maxBusy {
		status, body, err = c.roundTrip(request)
		if err != nil || (status != http.StatusServiceUnavailable && status != http.StatusTooManyRequests) {
			return status, body, err
		}
		c.busy++
		time.Sleep(busyPause)
	}
	return status, body, errors.New("the system stays busy: " + string(body))
}
