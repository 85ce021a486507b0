package seckill

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/services/seckill/internal/gate"
)

// StartRedis starts embedded mode's Redis in this process. It listens on loopback, behind a password
// that nothing else learns.
func StartRedis(sizes prometheus.ObserverVec) (*Redis, error) {
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.StartAddr("127.0.0.1:0"); err != nil {
		return nil, fmt.Errorf("start the in-process Redis: %w", err)
	}
	// This server cannot go silent, and it gives the audit all of a sale's statuses in one reply, which
	// takes seconds when they are millions. So only the caller's deadline ends a wait.
	client := newClient(&redis.UniversalOptions{Addrs: []string{server.Addr()}, Password: password, ReadTimeout: -1})
	running, stop := context.WithCancel(context.Background())
	go expireKeys(running, server)
	return &Redis{client, gate.New(client, true, sizes), func() { stop(); server.Close() }}, nil
}

// expireKeys ages the keys once a second. The server's own ClockTTL would sort them all at every command.
func expireKeys(ctx context.Context, server *miniredis.Miniredis) {
	for last := time.Now(); loop.Pause(ctx, time.Second) == nil; {
		elapsed := time.Since(last)
		server.FastForward(elapsed)
		last = last.Add(elapsed)
	}
}
