package drills

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
)

const (
	crowdSize = 8
	// thinkTime keeps the load modest, and retryPause keeps a shopper under the rate limit.
	thinkTime  = 50 * time.Millisecond
	retryPause = 120 * time.Millisecond
)

// intent is what a shopper does with a win.
type intent int

const (
	keep intent = iota
	cancel
	confirm
	pay
)

// story is one shopper's visit. Its Answer has the last state that they were told.
type story struct {
	shop.Answer
	saleID   string
	quantity int
}

// crowd is shoppers who come one after another, and who repeat every request until it is answered.
type crowd struct {
	shop *shop.Shop
	ctx  context.Context
	// leave lets the visits under way finish, and starts no more.
	leave func()
	wins  atomic.Int64
	// forgotten counts the entries that were told queued and then none.
	forgotten atomic.Int64
	// turn spreads requests over the gateways. While only is set, they all go to that one.
	turn atomic.Int64
	only atomic.Pointer[int]

	mu       sync.Mutex
	stories  []story
	failures []error
}

func gather(t *testing.T, d *drill) *crowd {
	c := &crowd{shop: d.Shop, ctx: t.Context()}
	coming, stop := context.WithCancel(t.Context())
	var shoppers sync.WaitGroup
	for n := range uint64(crowdSize) {
		shoppers.Go(func() {
			random := rand.New(rand.NewPCG(n, 0))
			for ; coming.Err() == nil; time.Sleep(thinkTime) {
				if random.IntN(2) == 0 {
					c.visit(d.NewShopper(), d.roomy, 1+random.IntN(3), intent(random.IntN(int(pay)+1)))
				} else {
					// Nobody pays here, so that every unit comes back.
					c.visit(d.NewShopper(), d.scarce, 1+random.IntN(3), intent(random.IntN(int(pay))))
				}
			}
		})
	}
	c.leave = func() {
		stop()
		shoppers.Wait()
	}
	t.Cleanup(c.leave)
	return c
}

func (c *crowd) visit(shopper shop.Shopper, sale shop.Sale, quantity int, then intent) {
	told := story{shop.Answer{Shopper: shopper}, sale.ID, quantity}
	told.Entry, told.Err = c.buy(shopper, sale, quantity)
	if told.Err == nil && told.State == shop.Held {
		c.wins.Add(1)
		told.State, told.Err = c.follow(shopper, sale, told.OrderID, then)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stories = append(c.stories, told)
}

func (c *crowd) buy(shopper shop.Shopper, sale shop.Sale, quantity int) (shop.Entry, error) {
	for deadline := time.Now().Add(shop.Patience); time.Now().Before(deadline); c.forgotten.Add(1) {
		code, err := ask(c, func(via ...shop.CallOption) shop.Reply[shop.OrderCode] { return shopper.With(via...).Code(sale) }).Result()
		if err != nil {
			return shop.Entry{}, err
		}
		reply := ask(c, func(via ...shop.CallOption) shop.Reply[shop.Entry] {
			return shopper.With(via...).EnterFor(sale, code.Code, quantity)
		})
		for reply.Succeeded() && reply.Value.State == shop.Queued && time.Now().Before(deadline) {
			reply = ask(c, func(via ...shop.CallOption) shop.Reply[shop.Entry] { return shopper.With(via...).WaitEntry(sale, 2) })
		}
		if reply.Problem.Code == shop.SoldOutCode {
			return shop.Entry{State: shop.SoldOut}, nil
		}
		if reply.Value.State != shop.None && reply.Value.State != shop.Queued {
			return reply.Result()
		}
	}
	return shop.Entry{}, fmt.Errorf("no result after %s", shop.Patience)
}

// follow acts on a win, and gives the state in which that leaves the order.
func (c *crowd) follow(shopper shop.Shopper, sale shop.Sale, orderID string, then intent) (shop.State, error) {
	entry, err := ask(c, func(via ...shop.CallOption) shop.Reply[shop.Entry] { return shopper.With(via...).Entry(sale) }).Result()
	if err != nil || entry.OrderID != orderID {
		return shop.Held, errors.Join(fmt.Errorf("won order %s, and was then told %+v", orderID, entry), err)
	}

	var reply shop.Reply[shop.Order]
	switch then {
	case keep:
		return shop.Held, nil
	case cancel:
		reply = ask(c, func(via ...shop.CallOption) shop.Reply[shop.Order] { return shopper.With(via...).Cancel(orderID) })
	case confirm, pay:
		address, err := ask(c, func(via ...shop.CallOption) shop.Reply[shop.Address] {
			return shopper.With(via...).AddAddress(shop.SomeAddress())
		}).Result()
		if err != nil {
			return shop.Held, err
		}
		reply = ask(c, func(via ...shop.CallOption) shop.Reply[shop.Order] {
			return shopper.With(via...).Confirm(orderID, address.ID)
		})
	}
	if reply.Problem.Code == shop.Conflict {
		// The hold has lapsed, which the stored order must bear out.
		return shop.Expired, nil
	}
	if then == pay && reply.Succeeded() {
		notice := shop.NoticeFor(reply.Value)
		reply = ask(c, func(via ...shop.CallOption) shop.Reply[shop.Order] { return c.shop.Notify(notice, via...) })
	}
	order, err := reply.Result()
	return order.State, err
}

// ask repeats a request, at one gateway after another, while it gets no reply or is told to try later.
func ask[T any](c *crowd, request func(via ...shop.CallOption) shop.Reply[T]) shop.Reply[T] {
	for deadline := time.Now().Add(shop.Patience); ; time.Sleep(retryPause) {
		gateway := int(c.turn.Add(1))
		if only := c.only.Load(); only != nil {
			gateway = *only
		}
		reply := request(shop.Via(gateway), shop.NoRetry())
		later := reply.Status == http.StatusServiceUnavailable || reply.Status == http.StatusTooManyRequests
		if reply.Err == nil && (!later || reply.Header.Get("Retry-After") == "") {
			return reply
		}
		c.mu.Lock()
		c.failures = append(c.failures, fmt.Errorf("%s: %v", time.Now().Format(time.StampMilli), reply))
		c.mu.Unlock()
		if c.ctx.Err() != nil || time.Now().After(deadline) {
			return reply
		}
	}
}

func (c *crowd) lastFailure() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.failures) == 0 {
		return errors.New("none")
	}
	return c.failures[len(c.failures)-1]
}
