package shop

import (
	"context"
	"net/http"
	"testing"

	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/servertest"
)

// Mode is a way to run a shop.
type Mode string

const (
	// Embedded is flashsale serve all with no servers.
	Embedded Mode = "embedded"
	// Servers is a process per role on real Redis, RabbitMQ and MariaDB.
	Servers Mode = "servers"
	// Demo is flashsale demo.
	Demo Mode = "demo"
)

// The roles, for Shop.Node and Nodes. Orders is the order service.
const (
	Gateway  = stack.Gateway
	Activity = stack.Activity
	Seckill  = stack.Seckill
	Worker   = stack.Worker
	Orders   = stack.Order
)

// Shop is a running flashsale, as one test sees it. Its processes are those of the Stack:
//
//	s.Node(shop.Worker).Kill()      // also Stop (SIGTERM), Freeze and Thaw
//	s.Restart(t, s.Node(shop.Worker))
type Shop struct {
	*running
	Mode Mode
	// Admin calls the admin API through the first gateway.
	Admin Admin
	// MySQL and RabbitMQ are set by the options OwnMySQL and OwnRabbitMQ.
	MySQL    *servers.MySQL
	RabbitMQ *servers.RabbitMQ

	t testing.TB
}

// running is the part of a Shop that tests may share.
type running struct {
	*stack.Stack
	http     *http.Client
	contract *contract
}

// Start starts a shop that belongs to the test alone. By default it has one process of each role.
func Start(t testing.TB, mode Mode, options ...Option) *Shop {
	t.Helper()
	p := newPlan(t, mode, options)
	r, err := run(t.Context(), p.Config)
	servertest.Require(t, err)
	t.Cleanup(func() {
		if err := r.close(); err != nil {
			t.Error(err)
		}
	})
	s := r.seenBy(t, mode, nil)
	s.MySQL, s.RabbitMQ = p.mySQL, p.rabbitMQ
	return s
}

// Shared returns the shop with default settings that all of the package's tests use together. On
// servers it has two gateways and two workers. A test keeps to its own sales and shoppers there,
// and leaves the processes alone.
func Shared(t testing.TB, mode Mode) *Shop {
	t.Helper()
	r, err := suite.sharedShop(mode, newPlan(t, mode, []Option{Nodes(Gateway, 2), Nodes(Worker, 2)}).Config)
	servertest.Require(t, err)
	return r.seenBy(t, mode, logLengths(r.AllNodes()))
}

// InBothModes runs body in parallel on the Shared shops, embedded and on servers. It calls
// t.Parallel itself.
func InBothModes(t *testing.T, body func(*testing.T, *Shop)) {
	t.Helper()
	eachMode(t, func(t *testing.T, mode Mode) { body(t, Shared(t, mode)) })
}

// StartInBothModes is InBothModes on shops of the test's own.
func StartInBothModes(t *testing.T, body func(*testing.T, *Shop), options ...Option) {
	t.Helper()
	eachMode(t, func(t *testing.T, mode Mode) { body(t, Start(t, mode, options...)) })
}

func eachMode(t *testing.T, body func(*testing.T, Mode)) {
	t.Helper()
	t.Parallel()
	for _, mode := range []Mode{Embedded, Servers} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			body(t, mode)
		})
	}
}

// Restart kills those of the nodes that run, starts them all again, and waits until they are ready.
func (s *Shop) Restart(t testing.TB, nodes ...*stack.Node) {
	t.Helper()
	for _, node := range nodes {
		node.Kill()
	}
	for _, node := range nodes {
		servertest.Require(t, node.Launch())
	}
	for _, node := range nodes {
		servertest.Require(t, node.WaitReady(t.Context()))
	}
}

// URL is the base of the first gateway's shopper API and storefront.
func (s *Shop) URL() string { return s.Node(Gateway).ShopURL() }

// AdminURL is the base of the first gateway's admin API and console.
func (s *Shop) AdminURL() string { return s.Node(Gateway).AdminURL() }

func run(ctx context.Context, config stack.Config) (*running, error) {
	started, err := stack.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	r := &running{Stack: started, http: newHTTPClient()}
	if r.contract, err = loadContract(ctx, r.http, started.Node(Gateway).ShopURL()); err != nil {
		_ = r.close() // the first error is the one to report
		return nil, err
	}
	return r, nil
}

func (r *running) close() error {
	r.http.CloseIdleConnections()
	return r.Close()
}

func (r *running) seenBy(t testing.TB, mode Mode, logged map[*stack.Node]int) *Shop {
	s := &Shop{running: r, Mode: mode, t: t}
	s.Admin = Admin{Client{shop: s, admin: true}}.With(Bearer(r.Settings[stack.AdminToken]))
	t.Cleanup(func() { reviewLogs(t, r.AllNodes(), logged) })
	return s
}
