package queue_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/queue"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// rig is a broker with a sender, whose checks are told apart by their time.
type rig struct {
	*queue.Broker
	t      *testing.T
	sender *queue.Sender
	done   chan int64
}

func newRig(t *testing.T, url string) *rig {
	broker, err := queue.NewBroker(url, nil, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{broker, t, broker.NewSender(nil), make(chan int64, 100)}
	r.start(r.sender.Run)
	r.awaitReady()
	return r
}

func (r *rig) start(job func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { job(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func (r *rig) awaitReady() {
	r.t.Helper()
	servertest.Await(r.t, "the sender is ready", func() bool { return r.sender.Ready() == nil })
}

func (r *rig) publish(numbers ...int64) {
	r.t.Helper()
	for _, number := range numbers {
		if err := r.tryPublish(number); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *rig) tryPublish(number int64) error {
	return r.sender.Publish(r.t.Context(), &pb.Work{SaleId: "sale", Kind: &pb.Work_Check{Check: &pb.Check{AtMs: number}}})
}

// consume fails all the work in hand if any of it is refused.
func (r *rig) consume(refuse func(number int64) error) {
	r.start(func(ctx context.Context) {
		r.Consume(ctx, func(_ context.Context, work []*pb.Work) error {
			for _, one := range work {
				if err := refuse(one.GetCheck().AtMs); err != nil {
					return err
				}
			}
			for _, one := range work {
				r.done <- one.GetCheck().AtMs
			}
			return nil
		})
	})
}

func (r *rig) expect(numbers ...int64) {
	r.t.Helper()
	for _, want := range numbers {
		select {
		case got := <-r.done:
			if got != want {
				r.t.Fatalf("work %d was done, want %d", got, want)
			}
		case <-time.After(time.Minute):
			r.t.Fatalf("work %d was never done", want)
		}
	}
}

func TestWorkOutlastsAnOutageInOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t, servertest.AMQP(t))
	r.publish(1, 2, 3)
	failures := 0
	r.consume(func(int64) error {
		if failures++; failures < 6 {
			return errors.New("connection refused")
		}
		return nil
	})
	r.expect(1, 2, 3)
}

func TestWorkThatKeepsFailingIsSetAsideAloneAndCanBeReplayed(t *testing.T) {
	t.Parallel()
	r := newRig(t, servertest.AMQP(t))
	r.publish(1, 2, 3)
	var mended atomic.Bool
	r.consume(func(number int64) error {
		if number == 2 && !mended.Load() {
			return problem.Invalid("poison")
		}
		return nil
	})
	r.expect(1, 3)

	// Listing leaves the letter where it is, so it can be done twice.
	for range 2 {
		servertest.Await(t, "the dead letter is listed", func() bool {
			letters, err := r.ListDeadLetters(t.Context())
			return err == nil && len(letters) == 1 && letters[0].SaleIds[0] == "sale" && letters[0].Queue == queue.Name(queue.Partition("sale"))
		})
	}
	mended.Store(true)
	servertest.Await(t, "the letter is replayed", func() bool {
		replay, err := r.ReplayDeadLetters(t.Context(), false)
		return err == nil && replay.Replayed == 1
	})
	r.expect(2)
}

// RabbitMQ tells of an alarm only in answer to a message, which it then does not confirm.
func TestAlarmEndsTheWaitForAConfirm(t *testing.T) {
	t.Parallel()
	server := servertest.Own(t, servers.StartRabbitMQ)
	r := newRig(t, server.VHosts().URL(""))
	setWatermark := func(share string) {
		if _, err := server.Ctl(t.Context(), "set_vm_memory_high_watermark", share); err != nil {
			t.Fatal(err)
		}
	}

	for range 2 {
		setWatermark("0.000001")
		var refusal error
		servertest.Await(t, "a message is refused", func() bool {
			refusal = r.tryPublish(1)
			return refusal != nil
		})
		if !errors.Is(refusal, r.sender.Ready()) {
			t.Fatalf("the message was refused with %q, want %q", refusal, r.sender.Ready())
		}

		setWatermark("0.6")
		r.awaitReady()
		r.publish(2)
	}
}

// Messages that are already queued would lose their order if a sale moved to another partition.
func TestPartitionsStayPut(t *testing.T) {
	for saleID, want := range map[string]string{"a": "flashsale.v1.work.11", "": "flashsale.v1.work.09"} {
		if got := queue.Name(queue.Partition(saleID)); got != want {
			t.Errorf("sale %q goes to %s, want %s", saleID, got, want)
		}
	}
}
