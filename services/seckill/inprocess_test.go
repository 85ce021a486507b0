package seckill

import (
	"errors"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/batch"
)

func inProcess(t *testing.T) *Redis {
	t.Helper()
	t.Parallel()
	r, err := StartRedis(batch.NewSizes(prometheus.NewRegistry()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func TestInProcessRedisMayTakeLongOverAReply(t *testing.T) {
	client, ok := inProcess(t).client.(*redis.Client)
	if !ok {
		t.Fatal("the client is not that of a single server")
	}
	if timeout := client.Options().ReadTimeout; timeout > 0 {
		t.Errorf("a reply may take only %s", timeout)
	}
}

func TestInProcessRedisDropsOnlyTheKeysThatAreDue(t *testing.T) {
	r, ctx := inProcess(t), t.Context()
	if err := errors.Join(r.client.Set(ctx, "due", 1, time.Millisecond).Err(), r.client.Set(ctx, "kept", 1, time.Hour).Err()); err != nil {
		t.Fatal(err)
	}
	servertest.Await(t, "the key expires", func() bool { return r.client.Exists(ctx, "due").Val() == 0 })
	if keys, err := r.client.Keys(ctx, "*").Result(); len(keys) != 1 || keys[0] != "kept" {
		t.Errorf("the keys are %v, %v; want only kept", keys, err)
	}
}
