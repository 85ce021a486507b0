package e2e

import (
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"google.golang.org/protobuf/proto"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// countPayments counts an order's payments in a state.
func countPayments(order shop.Order, state shop.State) (count int) {
	for _, payment := range order.Payments {
		if payment.State == state {
			count++
		}
	}
	return count
}

// wantListedAsDue checks that an admin can see that a payment is owed.
func wantListedAsDue(t *testing.T, s *shop.Shop, paymentID string) {
	t.Helper()
	due := shop.All(t, s.Admin.Payments, shop.Query{"state": string(shop.RefundDue)})
	if !slices.ContainsFunc(due, func(p shop.Payment) bool { return p.ID == paymentID }) {
		t.Errorf("payment %s is not among the refunds that are due", paymentID)
	}
}

func TestAUnitThatIsFreedInAnyWaySellsAgainThroughAnyNode(t *testing.T) {
	for name, way := range map[string]struct {
		terms shop.SaleOption
		free  func(*testing.T, *shop.Shop, shop.Shopper, shop.Order)
		ends  shop.State
	}{
		"the hold expires": {shop.HoldSeconds(1), func(*testing.T, *shop.Shop, shop.Shopper, shop.Order) {}, shop.Expired},
		"the payment deadline passes": {shop.PaySeconds(1), func(t *testing.T, _ *shop.Shop, holder shop.Shopper, order shop.Order) {
			holder.Checkout(t, order)
		}, shop.Expired},
		"the shopper cancels": {shop.Limit(1), func(t *testing.T, _ *shop.Shop, holder shop.Shopper, order shop.Order) {
			holder.Cancel(order.ID).OK(t)
		}, shop.Cancelled},
		"an admin cancels": {shop.Limit(1), func(t *testing.T, s *shop.Shop, _ shop.Shopper, order shop.Order) {
			s.Admin.CancelOrder(order.ID, true).OK(t)
		}, shop.Cancelled},
		"an admin refunds": {shop.Limit(1), func(t *testing.T, s *shop.Shop, holder shop.Shopper, order shop.Order) {
			s.Pay(holder.Checkout(t, order)).OK(t)
			s.Admin.RefundOrder(order.ID, true).OK(t)
		}, shop.RefundDue},
	} {
		t.Run(name, func(t *testing.T) {
			shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
				sale := s.OpenSale(t, shop.Stock(1), way.terms)
				for gateway := range 3 {
					holder := s.NewShopper().With(shop.Via(gateway))
					answer := holder.Buy(sale)
					if answer.OrderID == "" {
						t.Fatalf("buyer %d was told %v, want a win", gateway+1, answer)
					}
					way.free(t, s, holder, holder.Order(answer.OrderID).OK(t))
					holder.AwaitEntry(t, sale, way.ends)
					s.AwaitAvailable(t, sale, 1)
				}
				s.Audit(t, sale)
			})
		})
	}
}

func TestARefundWithoutRestockingLowersTheStock(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice := s.OpenSale(t, shop.Stock(3)), s.NewShopper()
		paid := s.Pay(alice.Checkout(t, alice.Win(t, sale))).OK(t)

		s.Admin.RefundOrder(paid.ID, false).OK(t)
		s.Admin.MarkRefunded(paid.Payments[0].ID).OK(t)

		alice.AwaitEntry(t, sale, shop.Refunded)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 2, Available: 2})
		answers := s.Stampede(t, sale, shop.Shoppers(10))
		shop.Equal(t, "further winners", answers.Count(shop.Held), 2)
		s.Audit(t, sale, answers)
	})
}

func TestACancelAndTwoSweepsReturnOneUnit(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		const stock = 20
		sale := s.OpenSale(t, shop.Stock(stock), shop.HoldSeconds(3))
		first := s.Stampede(t, sale, shop.Shoppers(stock))
		s.Admin.EditSale(sale.ID, shop.SaleFields{HoldSeconds: 3600}).OK(t)

		// The cancels are spread over the time in which the sweeps come.
		shop.Together(stock, func(i int) {
			time.Sleep(time.Until(first[i].ExpiresAt.Add(time.Duration(i-stock/4) * 20 * time.Millisecond)))
			if reply := first[i].Shopper.Cancel(first[i].OrderID); !reply.Succeeded() {
				reply.Refused(t, shop.Conflict)
			}
		})

		s.AwaitLedger(t, sale, shop.Ledger{Stock: stock, Available: stock})
		s.AwaitAvailable(t, sale, stock)
		events := eventsOfSale(t, s, sale)
		shop.Equal(t, "orders closed", events["order.cancelled"]+events["order.expired"], stock)
		second := s.Stampede(t, sale, shop.Shoppers(3*stock))
		shop.Equal(t, "winners of the returned units", second.Count(shop.Held), stock)
		s.Audit(t, sale, first, second)
	}, shop.Nodes(shop.Orders, 2))
}

func TestRepeatedConfirmsAndNoticesPayOnceAndASecondPaymentIsOwed(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice := s.OpenSale(t), s.NewShopper()
		order, address := alice.Win(t, sale), alice.AddAddress(shop.SomeAddress()).OK(t)
		first, second := shop.NoticeFor(order), shop.NoticeFor(order)
		tenAtOnce := func(want shop.State, call func(shop.CallOption) shop.Reply[shop.Order]) {
			replies := make([]shop.Reply[shop.Order], 10)
			shop.Together(len(replies), func(i int) { replies[i] = call(shop.Via(i)) })
			for _, reply := range replies {
				shop.Equal(t, "state", reply.OK(t).State, want)
			}
		}

		tenAtOnce(shop.Unpaid, func(via shop.CallOption) shop.Reply[shop.Order] { return alice.With(via).Confirm(order.ID, address.ID) })
		tenAtOnce(shop.Paid, func(via shop.CallOption) shop.Reply[shop.Order] { return s.Notify(first, via) })
		order = s.Notify(second).OK(t)

		shop.Equal(t, "state", order.State, shop.Paid)
		shop.Equal(t, "payments", len(order.Payments), 2)
		shop.Equal(t, "payments applied", countPayments(order, shop.Applied), 1)
		wantListedAsDue(t, s, second.PaymentID)
		if got, want := eventsOfSale(t, s, sale), (map[string]int{"order.unpaid": 1, "order.paid": 1, "payment.refund_due": 1}); !maps.Equal(got, want) {
			t.Errorf("the events are %v, want %v", got, want)
		}
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 9, Paid: 1})
		s.Audit(t, sale)
	})
}

func TestAPaymentThatRacesExpiryGetsGoodsOrMoneyBack(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		const stock = 16
		sale := s.OpenSale(t, shop.Stock(stock), shop.PaySeconds(3))
		winners := s.Stampede(t, sale, shop.Shoppers(stock))
		replies := make([]shop.Reply[shop.Order], stock)

		// The first pays at once and the last after the expiry. The others straddle the deadline and the sweep.
		shop.Together(stock, func(i int) {
			winner := winners[i].Shopper
			if replies[i] = winner.Confirm(winners[i].OrderID, winner.AddAddress(shop.SomeAddress()).Value.ID); !replies[i].Succeeded() || i == stock-1 {
				return
			}
			if i > 0 {
				time.Sleep(time.Until(replies[i].Value.ExpiresAt.Add(time.Duration(i-stock/4) * 30 * time.Millisecond)))
			}
			replies[i] = s.Pay(replies[i].Value)
		})
		last := winners[stock-1]
		replies[stock-1] = s.Pay(last.Shopper.AwaitOrder(t, last.OrderID, shop.Expired))

		paid := 0
		for i, reply := range replies {
			order := reply.OK(t)
			winners[i].Shopper.AwaitEntry(t, sale, order.State)
			if order.State == shop.Paid {
				paid++
				shop.Equal(t, "payments applied", countPayments(order, shop.Applied), 1)
			} else {
				shop.Equal(t, "state", order.State, shop.RefundDue)
				wantListedAsDue(t, s, order.Payments[0].ID)
			}
		}
		s.AwaitLedger(t, sale, shop.Ledger{Stock: stock, Available: stock - paid, Paid: paid})
		s.Audit(t, sale, winners)
	})
}

func TestALatePaymentTakesNothingFromTheNextBuyer(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice, bob := s.OpenSale(t, shop.Stock(1), shop.PaySeconds(1)), s.NewShopper(), s.NewShopper()
		lapsed := alice.Checkout(t, alice.Win(t, sale))
		alice.AwaitEntry(t, sale, shop.Expired)
		s.AwaitAvailable(t, sale, 1)
		kept := bob.Win(t, sale)

		late := s.Pay(lapsed).OK(t)

		shop.Equal(t, "alice's order", late.State, shop.RefundDue)
		alice.AwaitEntry(t, sale, shop.RefundDue)
		shop.Equal(t, "bob's order", bob.Order(kept.ID).OK(t).State, shop.Held)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 1, Held: 1})

		s.Admin.MarkRefunded(late.Payments[0].ID).OK(t)
		alice.AwaitEntry(t, sale, shop.Refunded)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 1, Held: 1})
		s.Audit(t, sale)
	})
}

func TestAWrongPaymentIsOwedBackAndAForgedOneIsRefused(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice := s.OpenSale(t), s.NewShopper()
		order := alice.Checkout(t, alice.Win(t, sale))
		spoilt := func(spoil func(*shop.Notice)) shop.Notice {
			notice := shop.NoticeFor(order)
			spoil(&notice)
			return notice
		}

		for _, notice := range []shop.Notice{
			spoilt(func(n *shop.Notice) { n.Amount = "9.89" }),
			spoilt(func(n *shop.Notice) { n.Amount = "9.91" }),
			spoilt(func(n *shop.Notice) { n.Currency = "USD" }),
		} {
			shop.Equal(t, "state", s.Notify(notice).OK(t).State, shop.Unpaid)
			wantListedAsDue(t, s, notice.PaymentID)
		}
		s.Notify(spoilt(func(n *shop.Notice) { n.Secret = newWebhookSecret("another shop") })).Refused(t, shop.Unauthenticated)
		s.Notify(spoilt(func(n *shop.Notice) { n.SentAt = time.Now().Add(-time.Hour) })).Refused(t, shop.Unauthenticated)
		for code, notice := range map[shop.Code]shop.Notice{
			shop.InvalidRequest: spoilt(func(n *shop.Notice) { n.Amount = "9.9e0" }),
			shop.NotFound:       spoilt(func(n *shop.Notice) { n.OrderID = "o-unknown" }),
		} {
			s.Notify(notice).Refused(t, code)
			shop.Eventually(t, func() error {
				return shop.Want("whether the log names the unrecorded payment", strings.Contains(s.Logs(), notice.PaymentID), true)
			})
		}

		after := alice.Order(order.ID).OK(t)
		shop.Equal(t, "payments recorded", len(after.Payments), 3)
		shop.Equal(t, "deadline", after.ExpiresAt, order.ExpiresAt)
		shop.Equal(t, "state after the right payment", s.Pay(order).OK(t).State, shop.Paid)
	})
}

func newWebhookSecret(word string) string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte(strings.Repeat(word, 4)))
}

func TestOnlyTheWinnerConfirmsAndOnlyAtTheShopsPrice(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice, bob := s.OpenSale(t), s.NewShopper(), s.NewShopper()
		order := alice.Win(t, sale)
		hers, his := alice.AddAddress(shop.SomeAddress()).OK(t), bob.AddAddress(shop.SomeAddress()).OK(t)

		bob.Confirm("o-never-won", his.ID).Refused(t, shop.NotFound)
		bob.Confirm(order.ID, his.ID).Refused(t, shop.NotFound)
		bob.Cancel(order.ID).Refused(t, shop.NotFound)
		bob.Order(order.ID).Refused(t, shop.NotFound)
		alice.Confirm(order.ID, his.ID).Refused(t, shop.NotFound)
		shop.Equal(t, "version after the refusals", alice.Order(order.ID).OK(t).Version, order.Version)

		// The price may be refused or ignored.
		alice.Do(http.MethodPost, "/v1/orders/"+order.ID+"/confirm", map[string]string{"address_id": hers.ID, "price": "0.01", "total": "0.01"})
		confirmed := alice.Confirm(order.ID, hers.ID).OK(t)
		shop.Equal(t, "state", confirmed.State, shop.Unpaid)
		shop.Equal(t, "total", confirmed.Total, "9.90")
		if logs := s.Logs(); strings.Contains(logs, hers.Phone) || strings.Contains(logs, hers.Address) {
			t.Error("an address reached the logs")
		}
	})
}

func TestAutomaticCheckoutNeedsAnAddressAndWinsAnUnpaidOrder(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice := s.OpenSale(t, shop.AutoCheckout()), s.NewShopper()
		shop.Equal(t, "without an address", alice.Buy(sale).Refusal, shop.AddressRequired)

		address := alice.AddAddress(shop.SomeAddress()).OK(t)
		order := alice.Win(t, sale)

		shop.Equal(t, "state", order.State, shop.Unpaid)
		shop.Equal(t, "address", order.Address.Address, address.Address)
		s.Pay(order).OK(t)
		alice.AwaitEntry(t, sale, shop.Paid)
		s.Audit(t, sale)
	})
}

func TestLettingHoldsLapseWinsOnceMoreAndNoRequestMovesADeadline(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice := s.OpenSale(t, shop.Stock(1), shop.HoldSeconds(1)), s.NewShopper()
		deadlines := map[string]time.Time{}

		shop.Eventually(t, func() error {
			answer := alice.Buy(sale)
			if answer.State == shop.Held {
				if _, seen := deadlines[answer.OrderID]; !seen {
					deadlines[answer.OrderID] = answer.ExpiresAt
				}
				shop.Equal(t, "deadline", answer.ExpiresAt, deadlines[answer.OrderID])
			}
			return shop.Want("the refusal", answer.Refusal, shop.LimitReached)
		})

		shop.Equal(t, "orders", len(shop.All(t, alice.Orders, nil)), 2)
		s.AwaitAvailable(t, sale, 1)
		shop.Equal(t, "a further try", alice.Buy(sale).Refusal, shop.LimitReached)
		s.Audit(t, sale)
	})
}

func TestEachOrderExpiresOnItsOwnDeadline(t *testing.T) {
	shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale, alice, bob := s.OpenSale(t, shop.HoldSeconds(3600)), s.NewShopper(), s.NewShopper()
		long := alice.Win(t, sale)
		s.Admin.EditSale(sale.ID, shop.SaleFields{HoldSeconds: 1}).OK(t)

		bob.AwaitOrder(t, bob.Buy(sale).OrderID, shop.Expired)

		still := alice.Order(long.ID).OK(t)
		shop.Equal(t, "the earlier order", still.State, shop.Held)
		shop.Equal(t, "its hold", still.ExpiresAt.Sub(still.CreatedAt), time.Hour)
		s.AwaitLedger(t, sale, shop.Ledger{Stock: 10, Available: 9, Held: 1})
	})
}

func TestAnEntryDeliveredAgainAfterItsOrderExpiredDoesNothing(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Servers)
	sale, alice := s.OpenSale(t, shop.Stock(1), shop.HoldSeconds(1)), s.NewShopper()
	lapsed := alice.AwaitOrder(t, alice.Buy(sale).OrderID, shop.Expired)
	s.Admin.EditSale(sale.ID, shop.SaleFields{HoldSeconds: 3600}).OK(t)
	alice.AwaitEntry(t, sale, shop.Expired)
	s.AwaitAvailable(t, sale, 1)

	entry := &pb.Entry{Id: pb.EntryID(lapsed.ID), UserId: alice.ID, Quantity: 1, Price: 990}
	redeliver(t, s, &pb.Work{SaleId: sale.ID, Kind: &pb.Work_Admission{
		Admission: &pb.Admission{Entries: []*pb.Entry{entry}, AtMs: lapsed.CreatedAt.UnixMilli(), Total: 1},
	}})

	// This entry is behind the old one in the queue, so it shows what that one did.
	s.NewShopper().Win(t, sale)
	shop.Equal(t, "alice's entry", alice.Entry(sale).OK(t).State, shop.Expired)
	orders := shop.All(t, alice.Orders, nil)
	shop.Equal(t, "alice's orders", len(orders), 1)
	shop.Equal(t, "version", orders[0].Version, lapsed.Version)
	s.Audit(t, sale)
}

// redeliver puts work on its sale's queue, as the broker does when an acknowledgement is lost.
func redeliver(t *testing.T, s *shop.Shop, work *pb.Work) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	body, err := proto.Marshal(&pb.Delivery{Work: []*pb.Work{work}})
	check(err)
	conn, err := amqp.Dial(s.Settings[stack.AMQPURL])
	check(err)
	defer conn.Close()
	channel, err := conn.Channel()
	check(err)
	check(channel.Confirm(false))
	confirmation, err := channel.PublishWithDeferredConfirm("", queue.Name(queue.Partition(work.SaleId)), true, false, amqp.Publishing{Body: body})
	check(err)
	shop.Equal(t, "the broker's confirmation", confirmation.Wait(), true)
}
