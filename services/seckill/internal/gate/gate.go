// Package gate owns Redis: the keys, the scripts and the flags. Redis is the fast gate in front of SQL,
// and everything in it can be rebuilt from there.
package gate

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"example.com/flashsale/pkg/batch"
)

//go:embed lua/*.lua
var lua embed.FS

// ErrLost says that Redis does not have the sale, or not a copy that can be trusted.
var ErrLost = errors.New("the sale is not loaded")

// callTimeout bounds a script, from its caller's side. After it, the script may or may not have run.
const callTimeout = 3 * time.Second

// Gate runs the scripts.
type Gate struct {
	redis redis.UniversalClient
	calls *batch.Batcher[call, *redis.Cmd]

	read, admit, claim, settle, place, sync, note, rebuild, abort, holders script
}

type script struct{ name, source, hash string }

type call struct {
	script *script
	saleID string
	args   []any
}

// New makes a gate. The in-process Redis of embedded mode lives and dies with its users, and knows
// neither script flags nor replication.
func New(client redis.UniversalClient, inProcess bool, sizes prometheus.ObserverVec) *Gate {
	load := func(name, flags string) script {
		// Asking in every script leaves no moment in which an older copy of the data passes for the newest.
		header := "#!lua" + flags + "\nlocal run = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')\n"
		if inProcess {
			header = "local run = 'in-process'\n"
		}
		source := header + mustRead("prelude") + mustRead(name)
		return script{name, source, redis.NewScript(source).Hash()}
	}
	// When Redis is out of memory it admits nobody, but goes on settling those who are in.
	const readOnly, evenIfFull = " flags=no-writes", " flags=allow-oom"
	g := &Gate{
		redis:   client,
		read:    load("read", readOnly),
		holders: load("holders", readOnly),
		admit:   load("admit", ""),
		rebuild: load("rebuild", ""),
		abort:   load("rebuild", evenIfFull),
		claim:   load("claim", evenIfFull),
		settle:  load("settle", evenIfFull),
		place:   load("place", evenIfFull),
		sync:    load("sync", evenIfFull),
		note:    load("note", evenIfFull),
	}
	g.calls = batch.New(batch.Options[call]{
		Name: "redis", MaxSize: 20_000, Size: func(c call) int { return 20 + len(c.args) },
		MaxWaiting: 256, InFlight: 4, Timeout: callTimeout, Sizes: sizes,
	}, g.pipeline)
	return g
}

func mustRead(name string) string {
	source, err := lua.ReadFile("lua/" + name + ".lua")
	if err != nil {
		panic(err)
	}
	return string(source)
}

// Close waits for the scripts under way.
func (g *Gate) Close() { g.calls.Close() }

// Ping checks that Redis answers.
func (g *Gate) Ping(ctx context.Context) error {
	if err := g.redis.Ping(ctx).Err(); err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	return nil
}

// key names one of a sale's keys. The braces keep them all on one node of a cluster.
func key(saleID, part string) string { return "flashsale:{" + saleID + "}:" + part }

func keys(saleID string) []string {
	return []string{
		key(saleID, "meta"), key(saleID, "stock"), key(saleID, "status"), key(saleID, "claims"),
		key(saleID, "holders"), key(saleID, "next-stock"), key(saleID, "next-holders"),
	}
}

// pipeline sends the scripts of many sales in one round trip. Each has its own error.
func (g *Gate) pipeline(ctx context.Context, calls []call) ([]*redis.Cmd, error) {
	commands := make([]*redis.Cmd, len(calls))
	pipe := g.redis.Pipeline()
	for i, c := range calls {
		commands[i] = pipe.EvalSha(ctx, c.script.hash, keys(c.saleID), c.args...)
	}
	_, _ = pipe.Exec(ctx)

	// A restart or a failover empties the server's cache of scripts.
	for i, c := range calls {
		if redis.HasErrorPrefix(commands[i].Err(), "NOSCRIPT") {
			commands[i] = pipe.Eval(ctx, c.script.source, keys(c.saleID), c.args...)
		}
	}
	_, _ = pipe.Exec(ctx)
	return commands, nil
}

// run gives the view and the list with which every script replies.
func (g *Gate) run(ctx context.Context, s *script, saleID string, args []any) (*View, []string, error) {
	command, err := g.calls.Do(ctx, call{s, saleID, args})
	if err == nil {
		err = command.Err()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("redis script %s: %w", s.name, err)
	}
	reply, _ := command.Val().([]any)
	if len(reply) != 3 {
		return nil, nil, fmt.Errorf("redis script %s replied with %d values, want 3", s.name, len(reply))
	}
	numbers, _ := reply[0].(string)
	terms, _ := reply[1].(string)
	items, _ := reply[2].([]any)
	list := make([]string, len(items))
	for i, item := range items {
		list[i], _ = item.(string)
	}
	view, err := parseView(saleID, numbers, terms)
	return view, list, err
}
