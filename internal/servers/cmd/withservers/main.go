// Withservers runs a command with one MariaDB and one RabbitMQ for all the test packages under it:
//
//	withservers go test ./...
//
// Where the servers are not installed, it says so and runs the command without them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"example.com/flashsale/internal/servers"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withservers:", err)
		os.Exit(1)
	}
}

func run(command []string) (err error) {
	if len(command) == 0 {
		return errors.New("usage: withservers COMMAND [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }

	if missing := servers.Installed(); missing != nil {
		// Last, so that it is not lost above the tests' output.
		defer fmt.Fprintf(os.Stderr, "\nLEFT OUT: the tests that need these servers. Embedded mode was tested.\n%v\n", missing)
		return cmd.Run()
	}

	var pool servers.Pool
	defer func() { err = errors.Join(err, pool.Close()) }()
	environ, err := pool.Environ(ctx)
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(), environ...)
	return cmd.Run()
}
