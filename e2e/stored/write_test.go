package stored

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/api"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

var keep = flag.String("keep", "", "keep this version's sample in testdata, under this `name`")

// A sample is opened for years, so nothing in it may fall due.
const century = 100 * 365 * 24 * time.Hour

// The writer runs with every test run, so that it still works when the next release needs it.
func TestThisVersionOpensWhatItWrites(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		dir := t.TempDir()
		writeSample(t, s, dir)
		openSample(t, s, dir)
		if *keep != "" && !t.Failed() {
			kept := filepath.Join("testdata", *keep, string(s.Mode))
			servertest.Require(t, errors.Join(os.RemoveAll(filepath.Join(dir, "data", "lock")), os.RemoveAll(kept), os.CopyFS(kept, os.DirFS(dir))))
		}
	})
}

func writeSample(t *testing.T, s *shop.Shop, dir string) {
	var sample sample
	sample.Orders, sample.Line, sample.Draw = writeOrders(t, s), writeLine(t, s), writeDraw(t, s)
	s.Admin.CreateSale(shop.NewSale(shop.EndsIn(century))).OK(t)
	s.Admin.Do(http.MethodPut, "/admin/v1/blocks/blocked", api.BlockRequest{Reason: "a reseller"}).OK(t)

	sample.Pending = s.OpenSale(t, shop.Stock(5), shop.EndsIn(century))
	sent, unsent := s.Shopper("sent").Win(t, sample.Pending), s.Shopper("unsent").Win(t, sample.Pending)
	// Held and unpaid orders would lapse within 30 days, whatever their sale said.
	change(t, s, fmt.Sprintf("UPDATE orders SET expires_at = expires_at + %d WHERE expires_at > 0", century.Milliseconds()))
	if s.Mode == shop.Servers {
		sample.Queue = queue.Name(queue.Partition(sample.Pending.ID))
		writeMessages(t, s, sample, sent, filepath.Join(dir, "queue"))
	} else {
		s.Admin.CancelOrder(sent.ID, true).OK(t)
	}

	// The outbox keeps its row, as it does when a node dies before the queue's confirm.
	trigger := map[shop.Mode]string{
		shop.Embedded: "BEGIN SELECT RAISE(FAIL, 'kept'); END",
		shop.Servers:  "FOR EACH ROW SIGNAL SQLSTATE '45000'",
	}
	change(t, s, "CREATE TRIGGER keep_outbox BEFORE DELETE ON order_outbox "+trigger[s.Mode])
	s.Admin.CancelOrder(unsent.ID, true).OK(t)
	shop.Eventually(t, func() error {
		events := shop.All(t, s.Admin.Events, nil)
		last := events[len(events)-1].Data
		return errors.Join(shop.Want("the last event's order", last.ID, unsent.ID), shop.Want("its state", last.State, shop.Cancelled))
	})

	sample.Answers = askEverything(t, s, sample)
	stop(t, s.AllNodes()...)
	change(t, s, "DROP TRIGGER keep_outbox")
	if outboxRows(t, s) == 0 {
		t.Fatal("the sample has no unsent outbox row")
	}
	backUp(t, s, dir)
	text, err := json.MarshalIndent(sample, "", " ")
	servertest.Require(t, err)
	write(t, append(text, '\n'), dir, "shop.json")
}

func change(t *testing.T, s *shop.Shop, statement string) {
	t.Helper()
	db := openOrders(t, s)
	defer db.Close()
	servertest.Require(t, db.Read(t.Context()).Exec(statement).Error)
}

// writeOrders leaves an order in each state, whose shopper has the state's name.
func writeOrders(t *testing.T, s *shop.Shop) shop.Sale {
	sale := s.OpenSale(t, shop.Stock(8), shop.Limit(2), shop.EndsIn(century), func(f *shop.SaleFields) {
		f.Title, f.Description, f.ListPrice = "铸铁壶 🫖", "It's \"cast\" iron.\nTwo lines.", "19.90"
		f.ImageURL, f.Attributes = "/kettle.png", []shop.Attribute{{Name: "颜色", Value: "black"}}
	})
	checkOut := func(name shop.State) shop.Order {
		return s.Shopper(string(name)).Checkout(t, s.Shopper(string(name)).Win(t, sale))
	}
	shop.Equal(t, "the buyer of two", s.Shopper("held").BuyUnits(sale, 2).State, shop.Held)
	s.Shopper("held").AddAddress(shop.Address{Recipient: "梅", Phone: "13800138000", Address: "上海市示例路 1 号"}).OK(t)
	checkOut(shop.Unpaid)
	paid := s.Pay(checkOut(shop.Paid)).OK(t)
	s.Pay(paid).OK(t) // a second payment, which is owed back
	s.Shopper("cancelled").Cancel(s.Shopper("cancelled").Win(t, sale).ID).OK(t)
	s.Admin.RefundOrder(s.Pay(checkOut(shop.RefundDue)).OK(t).ID, true).OK(t)
	refunded := s.Admin.RefundOrder(s.Pay(checkOut(shop.Refunded)).OK(t).ID, true).OK(t)
	s.Admin.MarkRefunded(refunded.Payments[0].ID).OK(t)

	expired := s.Shopper("expired").Win(t, sale)
	change(t, s, fmt.Sprintf("UPDATE orders SET expires_at = created_at WHERE id = '%s'", expired.ID))
	s.Shopper("expired").AwaitOrder(t, expired.ID, shop.Expired)

	s.AwaitAvailable(t, sale, 4)
	s.Admin.ChangeStock(sale.ID, 1, "add").OK(t)
	s.Admin.ChangeStock(sale.ID, -4, "cut").OK(t)
	return sale
}

func writeLine(t *testing.T, s *shop.Shop) shop.Sale {
	sale := s.OpenSale(t, shop.Stock(1), shop.EndsIn(century))
	s.Shopper("holder").Win(t, sale)
	for _, name := range []string{"first", "leaver", "second"} {
		s.Shopper(name).JoinWaitlist(sale, 0).OK(t)
		s.Shopper(name).AwaitEntry(t, sale, shop.Waiting)
	}
	s.Shopper("leaver").LeaveWaitlist(sale).OK(t)
	return sale
}

func entrants() []string { return []string{"entrant-1", "entrant-2", "entrant-3", "entrant-4"} }

// writeDraw holds for any draw time: on a machine so busy that an entrant misses it, they join the line.
func writeDraw(t *testing.T, s *shop.Shop) shop.Sale {
	sale := s.OpenSale(t, shop.Stock(1), shop.DrawIn(4*time.Second), shop.EndsIn(century))
	for _, name := range entrants() {
		s.Shopper(name).Settle(sale, s.Shopper(name).JoinWaitlist(sale, 0))
	}
	shop.Eventually(t, func() error {
		return shop.Want("done", shop.Call[api.Draw](s.Visitor().Client, http.MethodGet, "/v1/sales/"+sale.ID+"/draw", nil).OK(t).Done, true)
	})
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 1, Held: 1})
	return sale
}

// writeMessages stops the worker, and takes its queue's messages until it has every kind of work.
func writeMessages(t *testing.T, s *shop.Shop, sample sample, order shop.Order, dir string) {
	stop(t, s.Node(stack.Worker))
	queued := s.Shopper("queued")
	queued.Enter(sample.Pending, queued.Code(sample.Pending).OK(t).Code).OK(t)
	s.Admin.CancelOrder(order.ID, true).OK(t)

	channel := openChannel(t, s)
	defer channel.Close()
	ctx, cancel := context.WithTimeout(t.Context(), shop.Patience)
	defer cancel()
	messages, err := channel.ConsumeWithContext(ctx, sample.Queue, "", true, false, false, false, nil)
	servertest.Require(t, err)

	kinds, seen := new(pb.Work).ProtoReflect().Descriptor().Oneofs().ByName("kind"), map[protoreflect.Name]bool{}
	for number := 1; len(seen) < kinds.Fields().Len(); number++ {
		message, open := <-messages
		if !open {
			t.Fatalf("of %d kinds of work, the queue had only %v", kinds.Fields().Len(), seen)
		}
		var delivery pb.Delivery
		servertest.Require(t, proto.Unmarshal(message.Body, &delivery))
		for _, work := range delivery.Work {
			seen[work.ProtoReflect().WhichOneof(kinds).Name()] = true
		}
		write(t, message.Body, dir, fmt.Sprintf("%02d.binpb", number))
		write(t, []byte(protojson.Format(&delivery)+"\n"), dir, fmt.Sprintf("%02d.json", number))
	}
}

func askEverything(t *testing.T, s *shop.Shop, sample sample) []answer {
	var answers []answer
	for _, list := range []string{"sales", "orders", "payments", "events", "actions", "blocks"} {
		answers = append(answers, answer{Path: "/admin/v1/" + list})
	}
	for _, order := range shop.All(t, s.Admin.Orders, nil) {
		answers = append(answers, answer{Path: "/admin/v1/orders/" + order.ID + "/history"}, answer{Shopper: order.UserID, Path: "/v1/addresses"})
	}
	for _, name := range []string{"first", "second"} {
		answers = append(answers, answer{Shopper: name, Path: "/v1/sales/" + sample.Line.ID + "/entry"})
	}
	for _, rest := range []string{"/draw", "/draw/tickets"} {
		answers = append(answers, answer{Shopper: "anybody", Path: "/v1/sales/" + sample.Draw.ID + rest})
	}
	for i := range answers {
		var err error
		answers[i].Body, err = answers[i].ask(s)
		servertest.Require(t, err)
	}
	return answers
}
