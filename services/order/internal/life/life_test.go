package life

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func heldOrder() *Order {
	terms := &pb.Terms{SaleId: "sale", Currency: "CNY", HoldSeconds: 10, PaySeconds: 10}
	return Win(1, terms, &pb.Win{OrderId: "order", UserId: "ann", Units: []int64{1, 2}, Price: 5}, 1, nil)
}

func book() Book { return Book{{Id: "home", IsDefault: true}} }

func (o *Order) clone() *Order {
	copied := *o
	copied.Payments = slices.Clone(o.Payments)
	return &copied
}

func drawStep(random *rand.Rand, now int64) func(*Order) *problem.Error {
	paymentID, restock := fmt.Sprint(random.IntN(3)), random.IntN(2) == 0
	pay := func(amount int64, currency string) func(*Order) *problem.Error {
		return func(o *Order) *problem.Error {
			return o.Pay(now, &pb.Payment{Id: paymentID, Amount: amount, Currency: currency})
		}
	}
	steps := []func(*Order) *problem.Error{
		func(o *Order) *problem.Error { return o.Confirm(now, "home", book()) },
		pay(10, "CNY"),
		func(o *Order) *problem.Error { return o.Refund(now, restock) },
		func(o *Order) *problem.Error { return o.MarkRefunded(now, paymentID) },
		func(o *Order) *problem.Error { o.Expire(now); return nil },
		func(o *Order) *problem.Error { o.Extend(now, now+20_000); return nil },
		func(o *Order) *problem.Error { return o.Confirm(now, "unknown", book()) },
		pay(5, "CNY"),
		pay(10, "EUR"),
		func(o *Order) *problem.Error { return o.Cancel(now) },
		func(o *Order) *problem.Error { return o.Revoke(now, restock) },
	}
	return steps[random.IntN(len(steps))]
}

func TestEveryStepKeepsThePromisesAndIsSafeToRepeat(t *testing.T) {
	random, reached := rand.New(rand.NewPCG(1, 2)), map[pb.State]bool{}
	for range 1000 {
		order, now := heldOrder(), int64(1)
		for range 25 {
			now += random.Int64N(3000)
			step, before := drawStep(random, now), order.clone()
			refusal := step(order)
			if changed := !reflect.DeepEqual(before, order); changed != (order.Version == before.Version+1) || changed && refusal != nil {
				t.Fatalf("%+v became %+v, with the refusal %v", before, order, refusal)
			}
			if !before.State.Live() && (order.State.Live() || order.Restocked != before.Restocked) {
				t.Fatalf("the closed order %+v became %+v", before, order)
			}
			if broken := brokenPromise(order); broken != "" {
				t.Fatalf("%s: %+v", broken, order)
			}
			reached[order.State] = true
			repeated := order.clone()
			if again := step(repeated); (again == nil) != (refusal == nil) || !reflect.DeepEqual(repeated, order) {
				t.Fatalf("a repeat made %+v of %+v, with the refusal %v", repeated, order, again)
			}
		}
	}
	if len(reached) != 7 {
		t.Errorf("the steps reached only %v", reached)
	}
}

func brokenPromise(o *Order) string {
	applied, owed := 0, 0
	for _, p := range o.Payments {
		switch {
		case p.State == Owed:
			owed++
		case p.State == Applied && (p.Amount != o.Total() || p.Currency != o.Currency):
			return "a wrong payment was applied"
		case p.State == Applied:
			applied++
		}
	}
	switch {
	case applied > 1 || (applied == 1) != (o.State == Paid):
		return "an order is paid by exactly one payment"
	case o.State == RefundDue && owed == 0, o.State == Refunded && owed > 0:
		return "the state does not tell whether money is owed"
	case HasDeadline(o.State) != (o.ExpiresAt != 0):
		return "only an order that waits has a deadline"
	case o.State.Live() != (o.Closure == 0):
		return "only a live order has no closure"
	case o.State == Paid && o.Address == nil:
		return "a paid order has nowhere to go"
	}
	return ""
}

func TestTheVersionFitsRedisWhateverHappens(t *testing.T) {
	order := heldOrder()
	if refusal := order.Confirm(2, "", book()); refusal != nil {
		t.Fatal(refusal)
	}
	for until := order.ExpiresAt + 1; order.Extend(3, until); until++ {
		order.Events = nil
	}
	for i := 0; order.Pay(4, &pb.Payment{Id: fmt.Sprint(i), Amount: 1, Currency: "CNY"}) == nil; i++ {
		if refusal := order.MarkRefunded(5, fmt.Sprint(i)); refusal != nil {
			t.Fatal(refusal)
		}
	}
	order.Expire(order.ExpiresAt)
	if order.State != Expired || len(order.Payments) != MaxPayments || order.Version > pb.MaxOrderVersion {
		t.Errorf("the order is %v with %d payments at version %d", order.State, len(order.Payments), order.Version)
	}
}
