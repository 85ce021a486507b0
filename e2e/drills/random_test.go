package drills

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/proc"
)

const randomFaults = 240

// fault breaks something, lets it stay broken for a while, and puts it back.
type fault struct {
	name   string
	inject func(while time.Duration)
}

// faultsOf lists the faults, each as many times as it should be likely.
func faultsOf(t *testing.T, s *shop.Shop) (faults []fault) {
	add := func(weight int, name string, inject func(time.Duration)) {
		faults = append(faults, slices.Repeat([]fault{{name, inject}}, weight)...)
	}
	breakable := func(p *proc.Process, kills, freezes int) {
		add(kills, "kill "+p.Name, func(while time.Duration) {
			p.Kill()
			time.Sleep(while)
			must(t, p.Start(t.Context()))
		})
		add(freezes, "freeze "+p.Name, func(while time.Duration) {
			p.Freeze()
			time.Sleep(2 * while)
			p.Thaw()
		})
	}
	for _, node := range s.AllNodes() {
		breakable(node.Process, 4, 2)
		add(1, "stop "+node.Name, func(time.Duration) {
			must(t, node.Stop())
			must(t, node.Start(t.Context()))
		})
	}
	// Redis comes back from its latest save, which is an older copy.
	breakable(s.Redis.Process, 8, 3)
	breakable(s.MySQL.Process, 4, 3)
	breakable(s.RabbitMQ.Process, 2, 3)

	keys := connect(t, s.Redis)
	add(8, "save and flush Redis", func(time.Duration) {
		must(t, keys.Save(t.Context()).Err())
		must(t, keys.FlushDB(t.Context()).Err())
	})
	add(2, "flush Redis's scripts", func(time.Duration) { must(t, keys.ScriptFlush(t.Context()).Err()) })

	for _, wire := range []struct {
		role    stack.Role
		setting string
	}{
		{shop.Seckill, stack.RedisURL}, {shop.Seckill, stack.AMQPURL},
		{shop.Worker, stack.RedisURL}, {shop.Worker, stack.AMQPURL}, {shop.Worker, orderAddr},
		{shop.Orders, stack.MySQLDSN}, {shop.Orders, stack.AMQPURL},
	} {
		p := tapInto(t, s, wire.role, wire.setting)
		add(4, "lose the replies from "+wire.setting+" to "+string(wire.role), func(while time.Duration) {
			p.delay.Store(int64(while))
			time.Sleep(while / 2)
			p.cutAll()
			p.delay.Store(0)
		})
	}
	s.Restart(t, s.AllNodes()...)
	return faults
}

// The seed fixes the faults, their order and their lengths. Where they hit the load is up to the machine.
func TestRandomFaults(t *testing.T) {
	long(t)
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("DRILLS_SEED"), "1"), 10, 64)
	must(t, err)
	t.Logf("DRILLS_SEED=%d", seed)
	s := start(t, append(twoOfEach(), shop.OwnMySQL(), shop.OwnRabbitMQ())...)
	faults, random := faultsOf(t, s), rand.New(rand.NewPCG(seed, 0))
	d := underLoad(t, s)

	for n := range randomFaults {
		next, while := faults[random.IntN(len(faults))], time.Duration(50+random.IntN(700))*time.Millisecond
		t.Logf("%s fault %d, after %d wins: %s, for %s", time.Now().Format(time.TimeOnly), n+1, d.crowd.wins.Load(), next.name, while)
		next.inject(while)
		// One fault in three strikes while the shop is still recovering from the one before.
		if random.IntN(3) > 0 {
			d.awaitSelling(t)
		}
	}
	d.finishAfterRedisLoss(t)
	awaitOutput(t, s, "dead-letters list", "No dead letters")
}
