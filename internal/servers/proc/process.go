// Package proc runs the child processes of tests, benchmarks and the local stack. A child can be
// killed, frozen and started again, and on Linux it never outlives its parent.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// The limits are generous because a loaded machine stretches a 3 s start many times over.
	startLimit = 3 * time.Minute
	stopLimit  = time.Minute

	probeLimit    = 5 * time.Second
	probeInterval = 25 * time.Millisecond
)

// ErrExited means that a program gave up while it was starting.
var ErrExited = errors.New("exited before it was ready")

// Process is a program that may be run many times over, one run at a time.
type Process struct {
	Name    string
	Path    string
	Args    []string
	Env     []string // the whole environment; nil inherits the parent's
	Dir     string
	LogFile string // every run appends its output here
	// Ready returns nil once the program serves.
	Ready func(context.Context) error

	mu   sync.Mutex
	last *run
}

// run is one execution of a Process.
type run struct {
	process *os.Process
	done    chan struct{}
	err     error // set before done is closed
}

// Start runs the program and waits until it is ready. A program that never gets there is killed.
func (p *Process) Start(ctx context.Context) error {
	if err := p.Launch(); err != nil {
		return err
	}
	if err := p.WaitReady(ctx); err != nil {
		p.Kill()
		return err
	}
	return nil
}

// Launch runs the program without waiting for it, for programs that are only ready together.
func (p *Process) Launch() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last.alive() {
		return fmt.Errorf("%s is already running", p.Name)
	}
	log, err := os.OpenFile(p.LogFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	defer log.Close()

	cmd := exec.Command(p.Path, p.Args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = p.Env, p.Dir, log, log
	cmd.SysProcAttr = childAttributes()

	next := &run{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(next.done)
		// Linux signals the child when the thread that started it ends, so that thread is kept.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			next.err = cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return fmt.Errorf("start %s: %w", p.Name, err)
	}
	next.process = cmd.Process
	p.last = next
	return nil
}

// WaitReady waits until the running program serves. Its error ends with the program's last output.
func (p *Process) WaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		if !p.Running() {
			return fmt.Errorf("%s %w:\n%s", p.Name, ErrExited, Tail(p.Log()))
		}
		err := p.probe(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready: %w\n%s", p.Name, err, Tail(p.Log()))
		case <-time.After(probeInterval):
		}
	}
}

func (p *Process) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	return p.Ready(ctx)
}

// Stop sends SIGTERM and waits. It fails if the program exits badly or has to be killed.
func (p *Process) Stop() error {
	last := p.lastRun()
	if !last.alive() {
		return nil
	}
	last.signal(syscall.SIGTERM)
	last.signal(syscall.SIGCONT)
	select {
	case <-last.done:
		if last.err != nil {
			return fmt.Errorf("stop %s: %w", p.Name, last.err)
		}
		return nil
	case <-time.After(stopLimit):
		p.Kill()
		return fmt.Errorf("%s ignored SIGTERM for %s and was killed", p.Name, stopLimit)
	}
}

// Kill ends the program as kill -9 does, and waits until it is gone.
func (p *Process) Kill() {
	if last := p.lastRun(); last.alive() {
		last.signal(syscall.SIGKILL)
		<-last.done
	}
}

// Restart kills the program if it runs, and starts it again on the same ports and data.
func (p *Process) Restart(ctx context.Context) error {
	p.Kill()
	return p.Start(ctx)
}

// Freeze suspends the program. Its connections stay open and answer nothing.
func (p *Process) Freeze() { p.lastRun().signal(syscall.SIGSTOP) }

// Thaw lets a frozen program go on.
func (p *Process) Thaw() { p.lastRun().signal(syscall.SIGCONT) }

// Running reports whether the program has been started and has not exited.
func (p *Process) Running() bool { return p.lastRun().alive() }

// PID is the process id of the latest run, or 0 before the first.
func (p *Process) PID() int {
	if last := p.lastRun(); last != nil {
		return last.process.Pid
	}
	return 0
}

func (p *Process) lastRun() *run {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

func (r *run) alive() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}

func (r *run) signal(signal syscall.Signal) {
	if r != nil {
		_ = r.process.Signal(signal) // fails only when the process has already ended
	}
}
