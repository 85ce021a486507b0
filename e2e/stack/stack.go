// Package stack runs a whole shop on loopback from a built binary: one process, or a process per
// role on real servers. The end-to-end tests, make stack and make bench all start shops with it.
package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/proc"
)

// Config describes a stack.
type Config struct {
	Binary string
	// Nodes lists a role for each process.
	Nodes []Role
	// Servers supplies the database and the broker. Without it the shop runs in embedded mode.
	Servers *servers.Pool
	// Settings replace the stack's own choices. A server that is named here is not provided.
	Settings Settings
	// ShopPort and AdminPort fix the ports of the first gateway. Zero picks free ones.
	ShopPort, AdminPort proc.Port
}

// Stack is a running shop.
type Stack struct {
	// Settings are those that every process has. They also suit the admin commands.
	Settings Settings
	// Redis is the shop's own server. It is nil in embedded mode, and if Settings named another.
	Redis *servers.Redis
	// Dir holds the logs, and embedded mode's data.
	Dir string

	binary  string
	nodes   []*Node
	ports   proc.Ports
	closers []func() error
}

// Start starts a shop with empty data and waits until every process is ready.
func Start(ctx context.Context, config Config) (*Stack, error) {
	// The processes run in the stack's folder.
	binary, err := filepath.Abs(config.Binary)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "flashsale-stack-")
	if err != nil {
		return nil, err
	}
	s := &Stack{Dir: dir, binary: binary}
	s.Settings = RandomSecrets().With(Settings{DataDir: filepath.Join(dir, "data")}, config.Settings)
	if err := s.start(ctx, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context, config Config) error {
	if config.Servers != nil {
		if err := s.provideServers(ctx, config.Servers); err != nil {
			return err
		}
	}
	if err := s.planNodes(config); err != nil {
		return err
	}
	// A role may be ready only once those that it calls are up.
	for _, node := range s.nodes {
		if err := node.Launch(); err != nil {
			return err
		}
	}
	return s.WaitReady(ctx)
}

func (s *Stack) planNodes(config Config) error {
	for _, role := range config.Nodes {
		name := fmt.Sprintf("%s-%d", role, len(s.Nodes(role)))
		node := &Node{Role: role, Process: &proc.Process{
			Name: name, Path: s.binary, Args: role.command(), Dir: s.Dir, LogFile: filepath.Join(s.Dir, name+".log"),
		}}
		node.Ready = node.ready
		if err := s.ports.Reserve(&node.ShopPort, &node.AdminPort, &node.OpsPort, &node.RPCPort); err != nil {
			return err
		}
		s.nodes = append(s.nodes, node)
	}
	if len(s.Nodes(Gateway)) == 0 {
		return errors.New("a stack needs a gateway")
	}
	first := s.Node(Gateway)
	first.ShopPort, first.AdminPort = cmp.Or(config.ShopPort, first.ShopPort), cmp.Or(config.AdminPort, first.AdminPort)

	s.Settings = s.rpcAddresses().With(Settings{AdminURL: first.AdminURL()}, s.Settings)
	for _, node := range s.nodes {
		node.Env = s.Settings.With(node.listeners()).Environ()
	}
	return nil
}

// rpcAddresses tells every role where all the others are.
func (s *Stack) rpcAddresses() Settings {
	settings := Settings{}
	for _, role := range []Role{Activity, Seckill, Order} {
		var addresses []string
		for _, node := range s.nodes {
			if node.Role == role {
				addresses = append(addresses, node.RPCPort.Addr())
			}
		}
		settings["FLASHSALE_"+strings.ToUpper(string(role))+"_ADDR"] = strings.Join(addresses, ",")
	}
	return settings
}

// WaitReady waits until every process answers /readyz.
func (s *Stack) WaitReady(ctx context.Context) error {
	// Side by side, so that one that has exited is reported before the others wait for it in vain.
	group, ctx := errgroup.WithContext(ctx)
	for _, node := range s.nodes {
		group.Go(func() error { return node.WaitReady(ctx) })
	}
	return group.Wait()
}

// AllNodes returns every process.
func (s *Stack) AllNodes() []*Node { return slices.Clone(s.nodes) }

// Nodes returns the processes that do a role's work. A single process does that of every role.
func (s *Stack) Nodes(role Role) []*Node {
	return slices.DeleteFunc(s.AllNodes(), func(n *Node) bool { return !n.Role.plays(role) })
}

// Node returns the first of Nodes.
func (s *Stack) Node(role Role) *Node { return s.Nodes(role)[0] }

// Environ is the environment of a program that works with this shop through its first gateway.
func (s *Stack) Environ() []string { return s.Settings.With(s.ClientSettings()).Environ() }

// ClientSettings are the settings that the admin commands and the benchmark need.
func (s *Stack) ClientSettings() Settings {
	settings := Settings{Listen: s.Node(Gateway).ShopPort.Addr()}
	for _, name := range []string{AdminURL, AdminToken, JWTSecret, PaymentSecret} {
		settings[name] = s.Settings[name]
	}
	return settings
}

// Command prepares a flashsale command, such as audit, that is aimed at this shop.
func (s *Stack) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Env = s.Environ()
	return cmd
}

// Close kills the shop and deletes its data.
func (s *Stack) Close() error {
	for _, node := range s.nodes {
		node.Kill()
	}
	s.ports.Release()
	err := os.RemoveAll(s.Dir)
	for _, closer := range s.closers {
		err = errors.Join(err, closer())
	}
	return err
}
