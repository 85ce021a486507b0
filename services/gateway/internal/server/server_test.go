package server

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// start serves until stop is called, which waits for the drain.
func start(t *testing.T, options Options, handler http.HandlerFunc) (server *Server, stop func()) {
	t.Helper()
	options.Log = slog.New(slog.DiscardHandler)
	server, err := Listen(t.Context(), "127.0.0.1:0", handler, options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := server.Run(ctx); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return server, func() { cancel(); running.Wait() }
}

// line is one connection. Unlike an http.Client, it hides no failure behind a retry.
type line struct {
	net.Conn
	t *testing.T
}

func dial(t *testing.T, server *Server) line {
	t.Helper()
	conn, err := net.Dial("tcp", server.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return line{conn, t}
}

func (l line) send(path string) line {
	_, _ = io.WriteString(l, "GET "+path+" HTTP/1.1\r\nHost: shop\r\n\r\n")
	return l
}

func (l line) expect(status int, closing bool) {
	l.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(l), nil)
	if err != nil {
		l.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != status || response.Close != closing {
		l.t.Errorf("got %d with close=%v, want %d with close=%v", response.StatusCode, response.Close, status, closing)
	}
}

func TestDrainAnswersWhatIsUnderWayAndWhatIsOnItsWay(t *testing.T) {
	t.Parallel()
	entered, release := make(chan struct{}), make(chan struct{})
	server, stop := start(t, Options{MaxConnections: 10, DrainDelay: 2 * time.Second}, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(entered)
			<-release
		}
	})
	idle, slow := dial(t, server), dial(t, server).send("/slow")
	idle.send("/").expect(http.StatusOK, false)
	<-entered

	var stopping sync.WaitGroup
	stopping.Go(stop)
	for !server.draining.Load() {
		time.Sleep(time.Millisecond)
	}
	idle.send("/").expect(http.StatusOK, true)
	dial(t, server).send("/").expect(http.StatusOK, true)
	for {
		conn, err := net.Dial("tcp", server.Addr().String())
		if err != nil {
			break
		}
		_ = conn.Close()
		time.Sleep(10 * time.Millisecond)
	}
	close(release)
	slow.expect(http.StatusOK, false)
	stopping.Wait()
}

func TestPanicIsAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	server, _ := start(t, Options{MaxConnections: 10}, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/fault" {
			panic("a fault")
		}
	})
	dial(t, server).send("/fault").expect(http.StatusInternalServerError, true)
	dial(t, server).send("/"+strings.Repeat("x", 2*maxHeaderBytes)).expect(http.StatusRequestHeaderFieldsTooLarge, true)
	dial(t, server).send("/").expect(http.StatusOK, false)
}

func TestFullPortKeepsNoConnection(t *testing.T) {
	t.Parallel()
	server, _ := start(t, Options{MaxConnections: 1}, func(http.ResponseWriter, *http.Request) {})
	first, second := dial(t, server), dial(t, server).send("/")
	first.send("/").expect(http.StatusOK, true)
	second.expect(http.StatusOK, true)
}
