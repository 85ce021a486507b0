package drills

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers"
)

func TestMain(m *testing.M) { shop.Main(m) }

// allDrills is true under make drills, which runs one drill at a time and without the race detector.
func allDrills() bool { return os.Getenv("DRILLS") == "all" }

func long(t *testing.T) {
	t.Helper()
	if !allDrills() {
		t.Skip("a long drill; make drills runs it")
	}
}

// outage is how long a fault lasts: in full under make drills, and otherwise only a moment.
func outage(full time.Duration) time.Duration {
	if allDrills() {
		return full
	}
	return time.Second
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// drill is a shop with two open sales, and a crowd that buys from both.
type drill struct {
	*shop.Shop
	// roomy does not run out, and its holds last. scarce is always about to, and its holds lapse at once.
	roomy, scarce shop.Sale
	crowd         *crowd
}

func start(t *testing.T, options ...shop.Option) *shop.Shop {
	t.Helper()
	t.Parallel()
	return shop.Start(t, shop.Servers, options...)
}

func twoOfEach() (options []shop.Option) {
	for _, role := range stack.Roles() {
		options = append(options, shop.Nodes(role, 2))
	}
	return options
}

// underLoad opens the sales and returns once the crowd is winning.
func underLoad(t *testing.T, s *shop.Shop) *drill {
	t.Helper()
	units := 5000
	if allDrills() {
		units = 40_000
	}
	d := &drill{
		Shop:   s,
		roomy:  s.OpenSale(t, shop.Stock(units), shop.Limit(500)),
		scarce: s.OpenSale(t, shop.Stock(12), shop.Limit(3), shop.HoldSeconds(1), shop.PaySeconds(1)),
	}
	d.crowd = gather(t, d)
	d.awaitSelling(t)
	return d
}

// awaitSelling waits for more wins than can have been on their way already.
func (d *drill) awaitSelling(t *testing.T) {
	t.Helper()
	want := d.crowd.wins.Load() + crowdSize + 1
	shop.Eventually(t, func() error {
		if got := d.crowd.wins.Load(); got < want {
			return fmt.Errorf("selling has stopped at %d wins; the last failure: %w", got, d.crowd.lastFailure())
		}
		return nil
	})
}

// awaitResumed waits for a new shopper to win. Only make drills has the machine to itself, so only
// there does the time count.
func (d *drill) awaitResumed(t *testing.T, since time.Time, within time.Duration) {
	t.Helper()
	d.crowd.visit(d.NewShopper(), d.roomy, 1, keep)
	took := time.Since(since).Round(time.Millisecond)
	t.Logf("selling resumed after %s", took)
	if allDrills() && took > within {
		t.Errorf("selling resumed after %s, want within %s", took, within)
	}
	d.awaitSelling(t)
}

// enqueue enters a shopper, who must be told queued, in the roomy sale.
func (d *drill) enqueue(t *testing.T, shopper shop.Shopper) {
	t.Helper()
	shop.Equal(t, "the entry", shopper.Enter(d.roomy, shopper.Code(d.roomy).OK(t).Code).OK(t).State, shop.Queued)
}

// awaitWin follows an entry that was told queued, without entering again, to its one order.
func (d *drill) awaitWin(t *testing.T, shopper shop.Shopper) shop.Order {
	t.Helper()
	answer := shopper.Settle(d.roomy, shopper.Entry(d.roomy))
	if answer.State != shop.Held {
		t.Fatalf("a shopper who was told queued is now told %v, want held", answer)
	}
	orders := d.ordersOf(t, shopper)
	if len(orders) != 1 || orders[0].ID != answer.OrderID {
		t.Fatalf("the shopper was told of order %s, and has %+v", answer.OrderID, orders)
	}
	return orders[0]
}

func (d *drill) ordersOf(t *testing.T, shopper shop.Shopper) []shop.Order {
	t.Helper()
	return shop.All(t, d.Admin.Orders, shop.Query{"user_id": shopper.ID})
}

func (d *drill) awaitStored(t *testing.T, shopper shop.Shopper) {
	t.Helper()
	shop.Eventually(t, func() error { return shop.Want("the shopper's orders", len(d.ordersOf(t, shopper)), 1) })
}

func connect(t *testing.T, server *servers.Redis) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: server.Port.Addr()})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func saleKey(sale shop.Sale, part string) string { return "flashsale:{" + sale.ID + "}:" + part }

// metric reads one series, named with its labels.
func metric(t *testing.T, node *stack.Node, series string) float64 {
	t.Helper()
	page, err := node.Ops(t.Context(), "/metrics")
	must(t, err)
	for line := range strings.Lines(page) {
		if text, found := strings.CutPrefix(line, series+" "); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			must(t, err)
			return value
		}
	}
	t.Fatalf("%s has no metric %s", node.Name, series)
	return 0
}

func rebuilds(t *testing.T, s *shop.Shop, cause string) float64 {
	t.Helper()
	return metric(t, s.Node(shop.Worker), `flashsale_rebuilds_total{cause="`+cause+`"}`)
}

func awaitAboveZero(t *testing.T, node *stack.Node, series string) {
	t.Helper()
	shop.Eventually(t, func() error { return shop.Want(series+" above zero", metric(t, node, series) > 0, true) })
}

// awaitUnready waits until these roles, and only these, report not ready. All must report alive.
func awaitUnready(t *testing.T, s *shop.Shop, roles ...stack.Role) {
	t.Helper()
	unready := map[stack.Role]bool{}
	for _, role := range roles {
		unready[role] = true
	}
	for _, node := range s.AllNodes() {
		shop.Eventually(t, func() error {
			_, err := node.Ops(t.Context(), "/readyz")
			return shop.Want(fmt.Sprintf("the readiness of %s (%v)", node.Name, err), err == nil, !unready[node.Role])
		})
		_, err := node.Ops(t.Context(), "/healthz")
		must(t, err)
	}
}
