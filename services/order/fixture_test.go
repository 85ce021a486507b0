package order

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/xid"

	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc/rpctest"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const (
	price       = 990
	holdSeconds = 3600
	paySeconds  = 7200
)

// onBoth runs a test on MariaDB and on SQLite.
func onBoth(t *testing.T, test func(t *testing.T, w *world)) {
	t.Parallel()
	for dialect, open := range map[sqldb.Dialect]func(*testing.T) (*sqldb.DB, error){
		sqldb.MySQL:  func(t *testing.T) (*sqldb.DB, error) { return sqldb.OpenMySQL(servertest.MySQL(t), nil) },
		sqldb.SQLite: func(t *testing.T) (*sqldb.DB, error) { return sqldb.OpenSQLite(filepath.Join(t.TempDir(), "order.db")) },
	} {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			db := must(open(t))(t)
			t.Cleanup(func() { _ = db.Close() })
			w := &world{t: t, db: db, terms: newTerms("sale")}
			w.node = w.newNode(Config{})
			test(t, w)
		})
	}
}

func newTerms(saleID string) *pb.Terms {
	return &pb.Terms{
		SaleId: saleID, Sku: "TEA-1", Title: "龙井 tea 🍵", Price: price, Currency: "CNY", BaseStock: 5000, Limit: 5,
		HoldSeconds: holdSeconds, PaySeconds: paySeconds, Checkout: pb.Checkout_CHECKOUT_CONFIRM,
		EndsAtMs: time.Now().Add(time.Hour).UnixMilli(),
	}
}

// world is a database with one sale, a clock that tests can put forward, and a first node whose
// background jobs do not run until it is told to.
type world struct {
	*node
	t     *testing.T
	db    *sqldb.DB
	terms *pb.Terms
	ahead atomic.Int64
}

type node struct {
	pb.OrderServiceClient
	pb.StockServiceClient
	pb.LineServiceClient
	service *Service
	queue   *recordingQueue
	metrics *prometheus.Registry
}

func (w *world) now() time.Time       { return time.Now().Add(time.Duration(w.ahead.Load())) }
func (w *world) pass(d time.Duration) { w.ahead.Add(int64(d)) }

func (w *world) newNode(config Config) *node {
	n := &node{queue: &recordingQueue{}, metrics: prometheus.NewRegistry()}
	n.service = must(New(w.t.Context(), config, Deps{
		DB: w.db, Queue: n.queue, Clock: w.now, Log: slog.New(slog.NewTextHandler(w.t.Output(), nil)), Metrics: n.metrics,
	}))(w.t)
	conn := rpctest.Serve(w.t, n.service.Register)
	n.OrderServiceClient, n.StockServiceClient, n.LineServiceClient = pb.NewOrderServiceClient(conn), pb.NewStockServiceClient(conn), pb.NewLineServiceClient(conn)
	return n
}

// run starts a node's background jobs, until the test ends or stop is called.
func (w *world) run(n *node) (stop func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	done := make(chan error, 1)
	go func() { done <- n.service.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			w.t.Error(err)
		}
	})
	w.t.Cleanup(stop)
	return stop
}

// gauge measures, and reads the first series of a metric.
func (w *world) gauge(n *node, name string) float64 {
	w.t.Helper()
	check(w.t, n.service.measure(w.t.Context()))
	for _, family := range must(n.metrics.Gather())(w.t) {
		if family.GetName() == name {
			return family.Metric[0].Gauge.GetValue()
		}
	}
	w.t.Fatalf("there is no metric %s", name)
	return 0
}

// recordingQueue stands where the worker would be.
type recordingQueue struct {
	mu       sync.Mutex
	holdings []*pb.Holding
	// before may refuse or delay a sale's work.
	before func(ctx context.Context, saleID string) error
}

func (q *recordingQueue) Ready() error { return nil }

func (q *recordingQueue) Publish(ctx context.Context, work *pb.Work) error {
	if q.before != nil {
		if err := q.before(ctx, work.SaleId); err != nil {
			return err
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.holdings = append(q.holdings, work.GetChanges().GetHoldings()...)
	return nil
}

func (q *recordingQueue) find(orderID string, state pb.State) *pb.Holding {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, holding := range q.holdings {
		if holding.OrderId == orderID && holding.State == state {
			return holding
		}
	}
	return nil
}

func newWin(userID string, units ...int64) *pb.Win {
	return &pb.Win{OrderId: pb.OrderID(xid.New().String()), UserId: userID, Units: units, Price: price}
}

func (w *world) storeIn(terms *pb.Terms, wins ...*pb.Win) []*pb.WinResult {
	w.t.Helper()
	return must(w.StoreWins(w.t.Context(), &pb.StoreWinsRequest{Sales: []*pb.SaleWins{{Terms: terms, Wins: wins}}}))(w.t).Sales[0].Results
}

func (w *world) store(wins ...*pb.Win) []*pb.WinResult {
	w.t.Helper()
	return w.storeIn(w.terms, wins...)
}

func (w *world) hold(userID string, units ...int64) *pb.OrderRef {
	w.t.Helper()
	win := newWin(userID, units...)
	equal(w.t, "verdict", w.store(win)[0].Verdict, pb.Verdict_VERDICT_STORED)
	return &pb.OrderRef{OrderId: win.OrderId, UserId: userID}
}

func (w *world) unpaid(userID string, units ...int64) *pb.OrderRef {
	w.t.Helper()
	ref := w.hold(userID, units...)
	w.wantState(w.confirm(ref, w.address(userID, "1 Lake Road").Id), pb.State_STATE_UNPAID)
	return ref
}

func (w *world) address(userID, street string) *pb.Address {
	w.t.Helper()
	address := &pb.Address{Recipient: "王小明", Phone: "+86 139 0000 0000", Address: street}
	return w.changeAddress(saving(userID, address), accepted)
}

func saving(userID string, address *pb.Address) *pb.AddressChange {
	return &pb.AddressChange{UserId: userID, Kind: &pb.AddressChange_Save{Save: address}}
}

func deleting(userID, addressID string) *pb.AddressChange {
	return &pb.AddressChange{UserId: userID, Kind: &pb.AddressChange_DeleteId{DeleteId: addressID}}
}

const accepted = pb.Code_CODE_UNSPECIFIED

func (w *world) changeAddress(change *pb.AddressChange, want pb.Code) *pb.Address {
	w.t.Helper()
	result := w.changeAddresses(change)[0]
	equal(w.t, "refusal", result.Problem.GetCode(), want)
	return result.Address
}

func (w *world) changeAddresses(changes ...*pb.AddressChange) []*pb.AddressResult {
	w.t.Helper()
	return must(w.ChangeAddresses(w.t.Context(), &pb.ChangeAddressesRequest{Changes: changes}))(w.t).Results
}

func (w *world) confirm(ref *pb.OrderRef, addressID string) *pb.OrderResult {
	w.t.Helper()
	return must(w.ConfirmOrders(w.t.Context(), &pb.ConfirmOrdersRequest{Confirmations: []*pb.Confirmation{{Order: ref, AddressId: addressID}}}))(w.t).Results[0]
}

func (w *world) cancel(ref *pb.OrderRef) *pb.OrderResult {
	w.t.Helper()
	return must(w.CancelOrders(w.t.Context(), &pb.CancelOrdersRequest{Orders: []*pb.OrderRef{ref}}))(w.t).Results[0]
}

func notice(id string, ref *pb.OrderRef, amount int64) *pb.Payment {
	return &pb.Payment{Id: id, OrderId: ref.OrderId, Amount: amount, Currency: "CNY"}
}

func (w *world) pay(notices ...*pb.Payment) []*pb.OrderResult {
	w.t.Helper()
	return must(w.ApplyPayments(w.t.Context(), &pb.ApplyPaymentsRequest{Payments: notices}))(w.t).Results
}

func (w *world) get(ref *pb.OrderRef) *pb.OrderResult {
	w.t.Helper()
	return must(w.GetOrders(w.t.Context(), &pb.GetOrdersRequest{Orders: []*pb.OrderRef{ref}}))(w.t).Results[0]
}

func (w *world) sweep() { w.t.Helper(); check(w.t, w.service.orders.ExpireDue(w.t.Context())) }

func (w *world) taken() int64 {
	w.t.Helper()
	return must(w.CountUnits(w.t.Context(), &pb.CountUnitsRequest{SaleId: w.terms.SaleId}))(w.t).Taken
}

func (w *world) findings() []string {
	w.t.Helper()
	return must(w.AuditRecord(w.t.Context(), &pb.AuditRecordRequest{Terms: w.terms}))(w.t).Findings
}

func (w *world) audit() { w.t.Helper(); same(w.t, "findings", w.findings(), nil) }

// events follows the feed from a cursor to its end.
func (w *world) events(cursor string, limit int32) (events []*pb.Event, next string) {
	w.t.Helper()
	for {
		page := must(w.ListEvents(w.t.Context(), &pb.ListEventsRequest{Page: &pb.Page{Cursor: cursor, Limit: limit}}))(w.t)
		if cursor = page.NextCursor; len(page.Events) == 0 {
			return events, cursor
		}
		events = append(events, page.Events...)
	}
}

func (w *world) eventTypes() (types []string) {
	w.t.Helper()
	events, _ := w.events("", 0)
	for _, event := range events {
		types = append(types, event.Type)
	}
	return types
}

func (w *world) wantState(result *pb.OrderResult, want pb.State) {
	w.t.Helper()
	if result.Order.GetState() != want {
		w.t.Fatalf("got %v, want an order that is %v", result, want)
	}
}

func (w *world) wantRefusal(result *pb.OrderResult, want pb.Code) {
	w.t.Helper()
	if result.Problem.GetCode() != want {
		w.t.Fatalf("got %v, want %v", result, want)
	}
}

func wantProblem(t *testing.T, err error, want pb.Code) {
	t.Helper()
	if !problem.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// together runs calls at the same moment.
func together(t *testing.T, calls ...func() error) {
	t.Helper()
	var running sync.WaitGroup
	errs, start := make([]error, len(calls)), make(chan struct{})
	for i, call := range calls {
		running.Go(func() { <-start; errs[i] = call() })
	}
	close(start)
	running.Wait()
	check(t, errors.Join(errs...))
}
