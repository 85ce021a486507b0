package seckill

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/services/seckill/internal/gate"
)

// RedisMode is how Redis is deployed. A client cannot safely guess that from its addresses.
type RedisMode string

// The modes.
const (
	Standalone RedisMode = "standalone"
	Sentinel   RedisMode = "sentinel"
	Cluster    RedisMode = "cluster"
)

// replyTimeout is how long Redis may be silent before it is taken to be away.
const replyTimeout = 3 * time.Second

// RedisConfig says where Redis is.
type RedisConfig struct {
	URL  string
	Mode RedisMode
}

// Flags declares the settings.
func (c *RedisConfig) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.URL, "redis-url", "", "Redis 7 or later, as redis://user:password@host:6379, or rediss:// for TLS. Add ?addr=host:port for each further Sentinel or Cluster node, and master_name=NAME for Sentinel")
	flags.StringVar((*string)(&c.Mode), "redis-mode", string(Standalone), "standalone, sentinel or cluster")
}

// Redis is the connection that the service and the worker of one process share.
type Redis struct {
	client redis.UniversalClient
	gate   *gate.Gate
	// stop ends what runs beside the client.
	stop func()
}

// OpenRedis does not connect yet. A rediss URL uses trust, which may be nil.
func OpenRedis(config RedisConfig, trust *tls.Config, sizes prometheus.ObserverVec) (*Redis, error) {
	options, err := config.parse()
	if err != nil {
		return nil, err
	}
	if options.TLSConfig != nil && trust != nil {
		options.TLSConfig = trust.Clone()
	}
	options.ReadTimeout = replyTimeout
	client := newClient(options)
	running, stop := context.WithCancel(context.Background())
	if cluster, ok := client.(*redis.ClusterClient); ok {
		go watchMasters(running, cluster)
	}
	return &Redis{client, gate.New(client, false, sizes), stop}, nil
}

// watchMasters finds the successor of a master that has gone silent, and so sends no redirection. The
// client itself looks only as a call begins, and still sends that call to the old master.
func watchMasters(ctx context.Context, cluster *redis.ClusterClient) {
	for loop.Pause(ctx, time.Second) == nil {
		cluster.ReloadState(ctx)
	}
}

// Close waits for the scripts under way, and closes the connections.
func (r *Redis) Close() error {
	r.gate.Close()
	defer r.stop()
	return r.client.Close()
}

func (c *RedisConfig) parse() (*redis.UniversalOptions, error) {
	// The parsers' errors would quote the password.
	malformed := fmt.Errorf("FLASHSALE_REDIS_URL is not a URL of a %s Redis; see its help", c.Mode)
	switch c.Mode {
	case Standalone:
		o, err := redis.ParseURL(c.URL)
		if err != nil {
			return nil, malformed
		}
		return &redis.UniversalOptions{Addrs: []string{o.Addr}, Username: o.Username, Password: o.Password, DB: o.DB, TLSConfig: o.TLSConfig}, nil
	case Sentinel:
		o, err := redis.ParseFailoverURL(c.URL)
		if err != nil || o.MasterName == "" {
			return nil, malformed
		}
		return &redis.UniversalOptions{
			Addrs: o.SentinelAddrs, MasterName: o.MasterName, SentinelUsername: o.SentinelUsername, SentinelPassword: o.SentinelPassword,
			Username: o.Username, Password: o.Password, DB: o.DB, TLSConfig: o.TLSConfig,
		}, nil
	case Cluster:
		o, err := redis.ParseClusterURL(c.URL)
		if err != nil {
			return nil, malformed
		}
		return &redis.UniversalOptions{Addrs: o.Addrs, IsClusterMode: true, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig}, nil
	}
	return nil, errors.New("FLASHSALE_REDIS_MODE must be standalone, sentinel or cluster")
}

func newClient(options *redis.UniversalOptions) redis.UniversalClient {
	// The client would print its failures to stderr. They reach the log through the calls that they fail.
	silenceClient()
	options.Protocol = 2
	options.ContextTimeoutEnabled = true
	options.DialTimeout, options.DialerRetries = time.Second, 1
	options.WriteTimeout, options.PoolTimeout = replyTimeout, time.Second
	// Every script is safe to repeat, and one retry gets past a connection that went stale. A cluster's
	// client retries by itself, and would wait twice for a silent node whenever it looks for the masters.
	if !options.IsClusterMode {
		options.MaxRetries = 1
	}
	options.PoolSize = 16
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return redis.NewUniversalClient(options)
}

var silenceClient = sync.OnceFunc(logging.Disable)

// warnOfEviction only warns: an evicted key is noticed and rebuilt, but its sale is busy meanwhile.
func (r *Redis) warnOfEviction(ctx context.Context, log *slog.Logger) {
	const setting = "maxmemory-policy"
	if policy := r.client.ConfigGet(ctx, setting).Val()[setting]; policy != "" && policy != "noeviction" {
		log.WarnContext(ctx, "Redis may evict a running sale; set its maxmemory-policy to noeviction", "policy", policy)
	}
}
