package servers

import (
	"context"
	"errors"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"
)

// The variables through which a Pool's servers are offered to child processes.
const (
	envMySQL      = "TEST_MYSQL_ADDR"
	envAMQP       = "TEST_AMQP_ADDR"
	envManagement = "TEST_AMQP_MANAGEMENT_ADDR"
)

// Pool holds the two servers that take seconds to start, for many users who each take a database
// or a virtual host. Redis starts in milliseconds, so everyone starts their own.
// The zero value starts each server on first use.
type Pool struct {
	mySQLMu   sync.Mutex
	mySQL     *MySQL
	databases Databases

	rabbitMQMu sync.Mutex
	rabbitMQ   *RabbitMQ
	vhosts     VHosts
}

// InheritedPool returns a pool that uses the servers of a parent's Environ, where there is one.
func InheritedPool() *Pool {
	return &Pool{
		databases: Databases{Addr: os.Getenv(envMySQL)},
		vhosts:    VHosts{Addr: os.Getenv(envAMQP), ManagementAddr: os.Getenv(envManagement)},
	}
}

// Databases returns the pool's SQL server.
func (p *Pool) Databases(ctx context.Context) (_ Databases, err error) {
	p.mySQLMu.Lock()
	defer p.mySQLMu.Unlock()
	if p.databases.Addr == "" {
		if p.mySQL, err = StartMySQL(ctx); err == nil {
			p.databases = p.mySQL.Databases()
		}
	}
	return p.databases, err
}

// VHosts returns the pool's broker.
func (p *Pool) VHosts(ctx context.Context) (_ VHosts, err error) {
	p.rabbitMQMu.Lock()
	defer p.rabbitMQMu.Unlock()
	if p.vhosts.Addr == "" {
		if p.rabbitMQ, err = StartRabbitMQ(ctx); err == nil {
			p.vhosts = p.rabbitMQ.VHosts()
		}
	}
	return p.vhosts, err
}

// Both returns the two servers, starting them side by side.
func (p *Pool) Both(ctx context.Context) (databases Databases, vhosts VHosts, err error) {
	var group errgroup.Group
	group.Go(func() (err error) { databases, err = p.Databases(ctx); return err })
	group.Go(func() (err error) { vhosts, err = p.VHosts(ctx); return err })
	err = group.Wait()
	return databases, vhosts, err
}

// Environ returns the variables that make InheritedPool use this pool's servers.
func (p *Pool) Environ(ctx context.Context) ([]string, error) {
	databases, vhosts, err := p.Both(ctx)
	if err != nil {
		return nil, err
	}
	return []string{
		envMySQL + "=" + databases.Addr,
		envAMQP + "=" + vhosts.Addr,
		envManagement + "=" + vhosts.ManagementAddr,
	}, nil
}

// PIDs gives the process ids of the two servers, once this pool has started them.
func (p *Pool) PIDs() (mySQL, rabbitMQ int) { return p.mySQL.PID(), p.rabbitMQ.PID() }

// Close ends the servers that this pool started. Nobody may be using it any more.
func (p *Pool) Close() error {
	var err error
	if p.mySQL != nil {
		err = p.mySQL.Close()
	}
	if p.rabbitMQ != nil {
		err = errors.Join(err, p.rabbitMQ.Close())
	}
	return err
}
