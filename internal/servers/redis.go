package servers

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"

	"example.com/flashsale/internal/servers/proc"
)

const redisProgram = "redis-server"

// Redis is a private Redis server. Its dump.rdb is in Dir.
type Redis struct{ *Server }

// StartRedis starts a Redis server with the given extra lines of redis.conf.
func StartRedis(ctx context.Context, config ...string) (*Redis, error) {
	return startRedis(ctx, config)
}

// StartRedisSentinel starts a Sentinel with the given extra lines of sentinel.conf.
func StartRedisSentinel(ctx context.Context, config ...string) (*Redis, error) {
	return startRedis(ctx, config, "--sentinel")
}

func startRedis(ctx context.Context, config []string, args ...string) (*Redis, error) {
	server, err := newServer(redisProgram)
	if err != nil {
		return nil, err
	}
	r := &Redis{server}
	if err := r.setUp(ctx, config, args); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Redis) setUp(ctx context.Context, extra, args []string) error {
	config := append([]string{"bind " + proc.Loopback, "port " + r.Port.String()}, extra...)
	// Sentinel and replicas record their state in the file, so it is a file and not flags.
	file := r.file("redis.conf")
	if err := os.WriteFile(file, []byte(strings.Join(config, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	r.Args = append([]string{file}, args...)
	r.Ready = r.ping
	return r.Start(ctx)
}

// URL is the server's redis:// URL.
func (r *Redis) URL() string { return "redis://" + r.Port.Addr() }

func (r *Redis) ping(ctx context.Context) error {
	// The client would log every refused dial.
	if err := r.Port.Accepting(ctx); err != nil {
		return err
	}
	client := redis.NewClient(&redis.Options{Addr: r.Port.Addr()})
	defer client.Close()
	return client.Ping(ctx).Err()
}
