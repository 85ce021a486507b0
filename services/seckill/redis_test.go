package seckill

import (
	"strings"
	"testing"

	"example.com/flashsale/internal/servers/proc"
	"example.com/flashsale/internal/servers/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestClusterClientLooksAtTheClusterBetweenCalls(t *testing.T) {
	t.Parallel()
	var ports proc.Ports
	t.Cleanup(ports.Release)
	var bus proc.Port
	if err := ports.Reserve(&bus); err != nil {
		t.Fatal(err)
	}
	node := servertest.RedisServer(t, "cluster-enabled yes", "cluster-port "+bus.String())
	open := func(mode RedisMode) *Redis {
		r, err := OpenRedis(RedisConfig{URL: node.URL(), Mode: mode}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = r.Close() })
		return r
	}
	open(Cluster)
	observer := open(Standalone).client
	servertest.Await(t, "an idle client asks for the cluster's shards", func() bool {
		return strings.Contains(observer.Info(t.Context(), "commandstats").Val(), "cmdstat_cluster|shards")
	})
}
