package stored

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestEveryReleasesDataOpensWhole(t *testing.T) {
	releases, err := os.ReadDir("testdata")
	if err != nil || len(releases) == 0 {
		t.Fatalf("there is no sample: %v", err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
				openSample(t, s, filepath.Join("testdata", release.Name(), string(s.Mode)))
			})
		})
	}
}

// openSample restores a sample, reads all of it, and sells on from each of its sales.
func openSample(t *testing.T, s *shop.Shop, dir string) {
	var sample sample
	servertest.Require(t, json.Unmarshal(read(t, dir, "shop.json"), &sample))
	for _, node := range s.AllNodes() {
		node.Configure(stack.Settings{"FLASHSALE_EVENT_RETENTION": century.String(), "FLASHSALE_ACTION_RETENTION": century.String()})
	}

	restore(t, s, dir)

	for _, answer := range sample.Answers {
		shop.Eventually(t, func() error { return answer.check(s) })
	}
	sellOnOrders(t, s, sample.Orders)
	sellOnLine(t, s, sample.Line)
	sellOnDraw(t, s, sample.Draw)
	finishPending(t, s, sample, dir)
	if output, err := s.Run(t, "audit"); err != nil {
		t.Errorf("flashsale audit: %v\n%s", err, output)
	}
	wantNoDeadLetters(t, s)
}

func sellOnOrders(t *testing.T, s *shop.Shop, sale shop.Sale) {
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 5, Available: 1, Held: 2, Unpaid: 1, Paid: 1})
	orders := map[shop.State]shop.Order{}
	for _, state := range []shop.State{shop.Held, shop.Unpaid, shop.Paid, shop.Expired, shop.Cancelled, shop.RefundDue, shop.Refunded} {
		shopper := s.Shopper(string(state))
		orders[state] = shopper.Order(shopper.AwaitEntry(t, sale, state).OrderID).OK(t)
	}

	held := s.Shopper("held")
	s.Pay(held.Confirm(orders[shop.Held].ID, held.Addresses().OK(t).Items[0].ID).OK(t)).OK(t)
	s.Pay(orders[shop.Unpaid]).OK(t)
	// The keys of a payment and of a stock change are still known, so their repeats change nothing.
	repeat := shop.NoticeFor(orders[shop.Paid])
	repeat.PaymentID = orders[shop.Paid].Payments[0].ID
	shop.Equal(t, "payments after a repeat", len(s.Notify(repeat).OK(t).Payments), len(orders[shop.Paid].Payments))
	s.Admin.ChangeStock(sale.ID, 1, "add").OK(t)
	s.Shopper("blocked").Code(sale).Refused(t, shop.NotEligible)

	shop.Equal(t, "winners of the last unit", s.Stampede(t, sale, shop.Shoppers(4)).Count(shop.Held), 1)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 5, Held: 1, Paid: 4})
}

func sellOnLine(t *testing.T, s *shop.Shop, sale shop.Sale) {
	for _, turn := range [][2]string{{"holder", "first"}, {"first", "second"}} {
		leaving := s.Shopper(turn[0])
		leaving.Cancel(leaving.AwaitEntry(t, sale, shop.Held).OrderID).OK(t)
		s.Shopper(turn[1]).AwaitEntry(t, sale, shop.Held)
	}
}

func sellOnDraw(t *testing.T, s *shop.Shop, sale shop.Sale) {
	if output, err := s.Run(t, "verify-draw", sale.ID, "--url", s.URL(), "--commitment", sale.DrawCommitment); err != nil {
		t.Errorf("verify-draw: %v\n%s", err, output)
	}
	byPosition := map[int]shop.Shopper{}
	for _, name := range entrants() {
		byPosition[s.Shopper(name).Entry(sale).OK(t).Position] = s.Shopper(name)
	}
	if len(byPosition) != len(entrants()) {
		t.Fatalf("%d entrants have %d places", len(entrants()), len(byPosition))
	}
	winner := byPosition[0]
	winner.Cancel(winner.AwaitEntry(t, sale, shop.Held).OrderID).OK(t)
	byPosition[1].AwaitEntry(t, sale, shop.Held)
}

func finishPending(t *testing.T, s *shop.Shop, sample sample, dir string) {
	sale, want := sample.Pending, shop.Ledger{Stock: 5, Available: 5}
	if s.Mode == shop.Servers {
		shop.Equal(t, "the sale's queue", queue.Name(queue.Partition(sale.ID)), sample.Queue)
		publishMessages(t, s, sample.Queue, filepath.Join(dir, "queue"))
		s.Shopper("queued").AwaitEntry(t, sale, shop.Held)
		want = shop.Ledger{Stock: 5, Available: 4, Held: 1}
	}
	shop.Eventually(t, func() error { return shop.Want("unsent outbox rows", outboxRows(t, s), 0) })
	s.AwaitLedger(t, sale, want)
}

func publishMessages(t *testing.T, s *shop.Shop, name, dir string) {
	files, err := filepath.Glob(filepath.Join(dir, "*.binpb"))
	servertest.Require(t, err)
	channel := openChannel(t, s)
	for _, file := range files {
		var got, want pb.Delivery
		servertest.Require(t, proto.Unmarshal(read(t, file), &got))
		servertest.Require(t, protojson.Unmarshal(read(t, strings.TrimSuffix(file, "binpb")+"json"), &want))
		if !proto.Equal(&got, &want) {
			t.Errorf("%s now means %v, and meant %v", file, &got, &want)
		}
		message := amqp.Publishing{Body: read(t, file)}
		servertest.Require(t, channel.PublishWithContext(t.Context(), "", name, false, false, message))
	}
}

func outboxRows(t *testing.T, s *shop.Shop) (rows int64) {
	t.Helper()
	db := openOrders(t, s)
	defer db.Close()
	servertest.Require(t, db.Read(t.Context()).Table("order_outbox").Count(&rows).Error)
	return rows
}

func wantNoDeadLetters(t *testing.T, s *shop.Shop) {
	t.Helper()
	letters := shop.Call[shop.Page[json.RawMessage]](s.Admin.Client, http.MethodGet, "/admin/v1/dead-letters", nil).OK(t)
	shop.Equal(t, "dead letters", len(letters.Items), 0)
}
