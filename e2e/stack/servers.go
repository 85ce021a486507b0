package stack

import (
	"context"

	"example.com/flashsale/internal/servers"
)

// provideServers gives the shop a database, a virtual host and a Redis, unless it was given them.
func (s *Stack) provideServers(ctx context.Context, pool *servers.Pool) error {
	if s.Settings[MySQLDSN] == "" {
		databases, err := pool.Databases(ctx)
		if err != nil {
			return err
		}
		name, err := s.lease(ctx, databases)
		if err != nil {
			return err
		}
		s.Settings[MySQLDSN] = databases.DSN(name)
	}
	if s.Settings[AMQPURL] == "" {
		vhosts, err := pool.VHosts(ctx)
		if err != nil {
			return err
		}
		name, err := s.lease(ctx, vhosts)
		if err != nil {
			return err
		}
		s.Settings[AMQPURL] = vhosts.URL(name)
	}
	if s.Settings[RedisURL] == "" {
		redis, err := servers.StartRedis(ctx)
		if err != nil {
			return err
		}
		s.Redis, s.Settings[RedisURL] = redis, redis.URL()
		s.closers = append(s.closers, redis.Close)
	}
	return nil
}

func (s *Stack) lease(ctx context.Context, server servers.Namespaces) (string, error) {
	name, release, err := servers.Lease(ctx, server)
	if err == nil {
		s.closers = append(s.closers, release)
	}
	return name, err
}
