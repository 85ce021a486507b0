package proc

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

// script returns a shell script that counts as ready once it has printed "up".
func script(t *testing.T, text string) *Process {
	t.Helper()
	p := &Process{Name: "script", Path: "/bin/sh", Args: []string{"-c", text}, LogFile: filepath.Join(t.TempDir(), "log")}
	p.Ready = func(context.Context) error {
		if !strings.HasSuffix(p.Log(), "up\n") {
			return errors.New("not up")
		}
		return nil
	}
	t.Cleanup(p.Kill)
	return p
}

func TestFailedStartShowsTheOutput(t *testing.T) {
	t.Parallel()
	err := script(t, "echo the secret is too short >&2; exit 1").Start(t.Context())
	if !errors.Is(err, ErrExited) || !strings.Contains(err.Error(), "the secret is too short") {
		t.Errorf("Start returned %v, want the program's complaint", err)
	}
}

func TestStopReportsHowAFrozenProgramExits(t *testing.T) {
	t.Parallel()
	for code, clean := range map[string]bool{"0": true, "3": false} {
		p := script(t, "trap 'exit "+code+"' TERM; echo up; while :; do sleep 0.05; done")
		if err := p.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		p.Freeze()
		if err := p.Stop(); (err == nil) != clean || p.Running() {
			t.Errorf("exit code %s: Stop returned %v, and Running %t", code, err, p.Running())
		}
	}
}

func TestOnlyOneRunAtATime(t *testing.T) {
	t.Parallel()
	p := script(t, "echo up; exec sleep 60")
	if err := p.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	first := p.PID()
	if err := p.Launch(); err == nil {
		t.Error("a second run was launched beside the first")
	}
	if err := p.Restart(t.Context()); err != nil || p.PID() == first {
		t.Errorf("Restart returned %v and process %d, want a new process", err, p.PID())
	}
}

func TestReservedPortIsRefusedToOthers(t *testing.T) {
	t.Parallel()
	var holder, other Ports
	defer holder.Release()
	defer other.Release()
	var port Port
	if err := holder.Reserve(&port); err != nil {
		t.Fatal(err)
	}
	if other.claim(port) == nil {
		t.Error("the port was reserved twice")
	}
}
