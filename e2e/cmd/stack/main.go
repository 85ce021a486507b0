// Stack runs the five roles as five processes on private Redis, RabbitMQ and MariaDB servers, without
// Docker. It ends on Ctrl-C and leaves nothing behind.
//
//	stack [flags] [COMMAND [ARGUMENT...]]
//
// Given a command, it runs that with the shop's settings in its environment and ends with it.
// FLASHSALE_ variables of the caller are not passed on; use -set.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/proc"
)

func main() {
	config := stack.Config{Settings: stack.Settings{}}
	flag.StringVar(&config.Binary, "binary", "bin/flashsale", "the flashsale `binary`")
	flag.IntVar((*int)(&config.ShopPort), "port", 8080, "port of the shopper API; 0 picks a free one")
	flag.IntVar((*int)(&config.AdminPort), "admin-port", 8081, "port of the admin API; 0 picks a free one")
	embedded := flag.Bool("embedded", false, "run one process in embedded mode instead")
	bench := flag.Bool("bench", false, "run flashsale bench, with the arguments after -- as its flags")
	flag.Func("set", "a setting as `NAME=value`; may be repeated", func(pair string) error {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return errors.New("want NAME=value")
		}
		config.Settings[name] = value
		return nil
	})
	flag.Func("add", "run one more process of this `role`; may be repeated", func(name string) error {
		role := stack.Role(name)
		if !slices.Contains(stack.Roles(), role) {
			return fmt.Errorf("want one of %v", stack.Roles())
		}
		config.Nodes = append(config.Nodes, role)
		return nil
	})
	flag.Parse()

	if err := run(config, *embedded, *bench, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "stack:", err)
		os.Exit(1)
	}
}

func run(config stack.Config, embedded, bench bool, command []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	switch {
	case embedded && len(config.Nodes) > 0:
		return errors.New("embedded mode is one process, so -add cannot go with it")
	case embedded:
		config.Nodes = []stack.Role{stack.All}
	default:
		config.Nodes, config.Servers = append(stack.Roles(), config.Nodes...), new(servers.Pool)
		defer func() { err = errors.Join(err, config.Servers.Close()) }()
		fmt.Fprintln(os.Stderr, "Starting the servers and the five roles...")
		if _, _, err := config.Servers.Both(ctx); err != nil {
			return err
		}
	}
	var keysPort proc.Port
	if bench {
		var ports proc.Ports
		defer ports.Release()
		if err := ports.Reserve(&keysPort); err != nil {
			return err
		}
		config.Settings["FLASHSALE_JWKS_URL"] = "http://" + keysPort.Addr()
	}
	shop, err := stack.Start(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()

	if bench {
		own := []string{config.Binary, "bench", "--serve-jwks", keysPort.Addr(), "--watch", processes(shop, config.Servers)}
		for _, gateway := range shop.Nodes(stack.Gateway) {
			own = append(own, "--listen", gateway.ShopPort.Addr())
		}
		command = append(own, command...)
	}
	if len(command) == 0 {
		describe(shop)
		<-ctx.Done()
		return nil
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = shop.Environ(), os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// processes lists the shop's processes and its servers', for the benchmark to watch.
func processes(shop *stack.Stack, pool *servers.Pool) string {
	var pairs []string
	for _, node := range shop.AllNodes() {
		pairs = append(pairs, fmt.Sprintf("%s=%d", node.Name, node.PID()))
	}
	if pool != nil {
		mySQL, rabbitMQ := pool.PIDs()
		pairs = append(pairs, fmt.Sprintf("redis=%d,mysql=%d,rabbitmq=%d", shop.Redis.PID(), mySQL, rabbitMQ))
	}
	return strings.Join(pairs, ",")
}

func describe(shop *stack.Stack) {
	gateway := shop.Node(stack.Gateway)
	fmt.Printf("\nStorefront  %s\nConsole     %s\nLogs        %s\n\n", gateway.ShopURL(), gateway.AdminURL(), shop.Dir)
	for _, node := range shop.AllNodes() {
		fmt.Printf("%-11s pid %-8d http://%s/metrics\n", node.Role, node.PID(), node.OpsPort.Addr())
	}
	fmt.Println("\nFor the admin commands, in another terminal:")
	for _, pair := range shop.ClientSettings().Assignments() {
		fmt.Println("  export", pair)
	}
	fmt.Println("\nCtrl-C ends the shop and deletes its data.")
}
