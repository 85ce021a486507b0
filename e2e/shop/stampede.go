package shop

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// CrowdOption shapes a Stampede.
type CrowdOption func(*crowd)

type crowd struct {
	size, atOnce, quantity int
	persistent             bool
}

// Shoppers sets the size of the crowd, which is 100 by default.
func Shoppers(n int) CrowdOption { return func(c *crowd) { c.size = n } }

// AtOnce sets how many shoppers are buying at any moment, which is 200 by default.
func AtOnce(n int) CrowdOption { return func(c *crowd) { c.atOnce = n } }

// Quantity makes each shopper ask for so many units.
func Quantity(units int) CrowdOption { return func(c *crowd) { c.quantity = units } }

// Persistent makes a shopper start again, at the next gateway, after a lost reply or an entry that
// reads none. It is for tests that inject faults.
func Persistent() CrowdOption { return func(c *crowd) { c.persistent = true } }

// Answers holds what each shopper of a crowd was told.
type Answers []Answer

// With returns the answers in a state.
func (a Answers) With(state State) Answers {
	return slices.DeleteFunc(slices.Clone(a), func(answer Answer) bool { return answer.State != state })
}

// Count is the number of answers in a state.
func (a Answers) Count(state State) int { return len(a.With(state)) }

// Tally counts the answers by what they say.
func (a Answers) Tally() map[string]int {
	tally := map[string]int{}
	for _, answer := range a {
		tally[answer.String()]++
	}
	return tally
}

// Stampede sends a crowd of new shoppers, spread over the gateways, and follows each to the end.
// It fails the test if any gets no true answer, but never ends it, so it may run in a goroutine.
func (s *Shop) Stampede(t testing.TB, sale Sale, options ...CrowdOption) Answers {
	t.Helper()
	c := crowd{size: 100, atOnce: 200}
	for _, option := range options {
		option(&c)
	}
	answers := make(Answers, c.size)
	var next atomic.Int64
	Together(min(c.size, c.atOnce), func(int) {
		for n := int(next.Add(1)) - 1; n < c.size; n = int(next.Add(1)) - 1 {
			answers[n] = c.buy(s.NewShopper(), sale, n)
		}
	})
	if failed := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return a.Err == nil }); len(failed) > 0 {
		t.Errorf("%d of %d shoppers got no answer; the first: %v", len(failed), c.size, failed[0])
	}
	return answers
}

func (c crowd) buy(shopper Shopper, sale Sale, gateway int) Answer {
	deadline := time.Now().Add(Patience)
	for ; ; gateway++ {
		answer := shopper.With(Via(gateway)).BuyUnits(sale, c.quantity)
		if lost := answer.Err != nil || answer.State == None; !lost || !c.persistent || time.Now().After(deadline) {
			return answer
		}
		time.Sleep(pollInterval)
	}
}

// Together releases n goroutines at the same moment and waits for them.
func Together(n int, do func(i int)) {
	release := make(chan struct{})
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() {
			<-release
			do(i)
		})
	}
	close(release)
	group.Wait()
}
