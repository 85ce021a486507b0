package activity

import (
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"

	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/rpc/rpctest"
	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/pkg/sqldb"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const (
	admin  = "admin"
	hourMs = int64(3_600_000)
	// openingMs is 2031-03-14 10:00 in Shanghai. Every test begins a day earlier.
	openingMs = int64(1_931_220_000_000)
)

// world is one database with a clock that the test moves.
type world struct {
	t     *testing.T
	db    *sqldb.DB
	nowMs atomic.Int64
	peers *peers
}

// node is one activity service, reached over gRPC. Its jobs run only when the test calls them.
type node struct {
	*world
	pb.ActivityServiceClient

	service *Service
	metrics *prometheus.Registry
}

func onEachDatabase(t *testing.T, test func(t *testing.T, n *node)) {
	t.Helper()
	t.Parallel()
	for name, open := range map[string]func(*testing.T) (*sqldb.DB, error){
		"mysql": func(t *testing.T) (*sqldb.DB, error) { return sqldb.OpenMySQL(servertest.MySQL(t), nil) },
		"sqlite": func(t *testing.T) (*sqldb.DB, error) {
			return sqldb.OpenSQLite(filepath.Join(t.TempDir(), "activity.db"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, err := open(t)
			must(t, err)
			t.Cleanup(func() { must(t, db.Close()) })
			w := &world{t: t, db: db, peers: newPeers()}
			w.nowMs.Store(openingMs - 24*hourMs)
			test(t, w.start())
		})
	}
}

func configure(t *testing.T, args ...string) (Config, settings.Shop) {
	t.Helper()
	var config Config
	var shop settings.Shop
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	config.Flags(flags)
	shop.Flags(flags)
	must(t, flags.Parse(append([]string{"--timezone=Asia/Shanghai"}, args...)))
	return config, shop
}

func (w *world) start(args ...string) *node {
	w.t.Helper()
	config, shop := configure(w.t, args...)
	must(w.t, config.Validate())
	metrics := prometheus.NewRegistry()
	deps := Deps{DB: w.db, Shop: shop, Seckill: w.peers, Stock: w.peers, Log: slog.New(slog.NewTextHandler(w.t.Output(), nil)), Metrics: metrics}
	service, err := newOnClock(w.t.Context(), config, deps, func() time.Time { return time.UnixMilli(w.nowMs.Load()) })
	must(w.t, err)
	return &node{world: w, ActivityServiceClient: pb.NewActivityServiceClient(rpctest.Serve(w.t, service.Register)), service: service, metrics: metrics}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		refusal, _ := problem.From(err)
		t.Fatal(err, refusal.GetErrors())
	}
}

func wantRefusal(t *testing.T, err error, code pb.Code, cause string) {
	t.Helper()
	if !problem.Is(err, code) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %v saying %q", err, code, cause)
	}
}

func together(count int, do func(i int)) {
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

func tea() *pb.Sale {
	return &pb.Sale{Sku: "TEA", Title: "Tea", Price: 990, Stock: 100, StartsAtMs: openingMs, EndsAtMs: openingMs + 2*hourMs}
}

func (n *node) create(sale *pb.Sale) *pb.Sale {
	n.t.Helper()
	answer, err := n.CreateSale(n.t.Context(), &pb.CreateSaleRequest{Actor: admin, Sale: sale})
	must(n.t, err)
	return answer.GetSale()
}

func (n *node) throw(id string, step pb.Switch) *pb.Sale {
	n.t.Helper()
	answer, err := n.SwitchSale(n.t.Context(), &pb.SwitchSaleRequest{Actor: admin, Id: id, Switch: step})
	must(n.t, err)
	return answer.GetSale()
}

func (n *node) publish(sale *pb.Sale) string {
	n.t.Helper()
	return n.throw(n.create(sale).GetId(), pb.Switch_SWITCH_PUBLISH).GetId()
}

func (n *node) get(id string) *pb.Sale {
	n.t.Helper()
	answer, err := n.GetSale(n.t.Context(), &pb.GetSaleRequest{Id: id})
	must(n.t, err)
	return answer.GetSale()
}

func (n *node) edit(id string, change func(*pb.Sale)) error {
	n.t.Helper()
	sale := n.get(id)
	change(sale)
	_, err := n.UpdateSale(n.t.Context(), &pb.UpdateSaleRequest{Actor: admin, Sale: sale})
	return err
}

func (n *node) changeStock(id, key string, delta int64) (int64, error) {
	answer, err := n.ChangeStock(n.t.Context(), &pb.ChangeStockRequest{Actor: admin, Id: id, Key: key, Delta: delta})
	return answer.GetSale().GetStock(), err
}

func (n *node) list(request *pb.ListSalesRequest) []*pb.Sale {
	n.t.Helper()
	var sales []*pb.Sale
	for request.Page = (&pb.Page{Limit: 3}); ; {
		answer, err := n.ListSales(n.t.Context(), request)
		must(n.t, err)
		sales = append(sales, answer.GetSales()...)
		if request.Page.Cursor = answer.GetNextCursor(); answer.GetNextCursor() == "" {
			return sales
		}
	}
}

// wantLog compares the kinds of a subject's actions, oldest first.
func (n *node) wantLog(subject, want string) []*pb.Action {
	n.t.Helper()
	answer, err := n.ListActions(n.t.Context(), &pb.ListActionsRequest{Subject: subject})
	must(n.t, err)
	got := ""
	for _, action := range answer.GetActions() {
		got = action.GetKind() + " " + got
	}
	if got = strings.TrimSpace(got); got != want {
		n.t.Errorf("the log has %q, want %q", got, want)
	}
	return answer.GetActions()
}

func (n *node) wantGauge(name string, want float64) {
	n.t.Helper()
	families, err := n.metrics.Gather()
	must(n.t, err)
	for _, family := range families {
		if family.GetName() == name && family.GetMetric()[0].GetGauge().GetValue() == want {
			return
		}
	}
	n.t.Errorf("%s is not %v in %v", name, want, families)
}
