package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/flashsale/internal/bench/load"
	"example.com/flashsale/pkg/loop"
)

// drive runs a load behind a progress bar: on the shopper API and the usual connections, unless it says otherwise.
func (b *bench) drive(ctx context.Context, label string, l load.Load) (load.Result, error) {
	bar := b.newBar(label, l.Count)
	defer func() { _ = bar.Finish() }()
	if l.Addresses == nil {
		l.Addresses = b.listen
	}
	l.Connections = cmp.Or(l.Connections, b.connections)
	l.Progress = func(begun int) { _ = bar.Set(begun) }
	return l.Run(ctx)
}

func (b *bench) newBar(label string, count int) *progressbar.ProgressBar {
	file, isFile := b.progress.(*os.File)
	return progressbar.NewOptions(count,
		progressbar.OptionSetDescription("  "+label), progressbar.OptionSetWriter(b.progress),
		progressbar.OptionSetVisibility(isFile && term.IsTerminal(int(file.Fd()))),
		progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
}

// measure reports a load as a share of the ceiling, which gets the same requests just before and just
// after. The better of the two counts, since the system may still be tidying up during either.
func (b *bench) measure(ctx context.Context, name string, l load.Load, request func(i int) load.Request) error {
	before, err := b.ceilingRate(ctx, l.Count, request)
	if err != nil {
		return err
	}
	spent := cpuSeconds(b.watch)
	result, err := b.drive(ctx, name, l)
	if err != nil {
		return err
	}
	cpu := b.cpuEach(spent, l.Count)
	after, err := b.ceilingRate(ctx, l.Count, request)
	b.note(name, perSecond, ofCeiling, sample{
		value: rate(l.Count, result.Elapsed), baseline: max(before, after), p99: result.P99, busy: result.Busy, cpuMicroseconds: cpu,
	})
	return err
}

// turnLength is about a third of a second of the quickest workloads.
const turnLength = 25_000

// measureInTurns is measure for a load that leaves no work behind. It takes short turns with the ceiling,
// so that both see the same machine even while its speed drifts.
func (b *bench) measureInTurns(ctx context.Context, name string, l load.Load, request func(i int) load.Request) error {
	var took, ceilingTook time.Duration
	var whole sample
	spent := cpuSeconds(b.watch)
	for from := 0; from < l.Count; from += turnLength {
		count := min(turnLength, l.Count-from)
		ceiling, err := b.driveCeiling(ctx, count, func(i int) load.Request { return request(from + i) })
		if err != nil {
			return err
		}
		result, err := b.drive(ctx, name, load.Load{Count: count, Script: func(conn *load.Conn, i int) error { return l.Script(conn, from+i) }})
		if err != nil {
			return err
		}
		took, ceilingTook = took+result.Elapsed, ceilingTook+ceiling.Elapsed
		whole.p99, whole.busy = max(whole.p99, result.P99), whole.busy+result.Busy
	}
	whole.value, whole.baseline, whole.cpuMicroseconds = rate(l.Count, took), rate(l.Count, ceilingTook), b.cpuEach(spent, l.Count)
	b.note(name, perSecond, ofCeiling, whole)
	return nil
}

// cpuEach shares out what each watched process has spent since, in microseconds.
func (b *bench) cpuEach(spent map[string]float64, requests int) map[string]float64 {
	cpu := cpuSeconds(b.watch)
	for process := range cpu {
		cpu[process] = (cpu[process] - spent[process]) * 1e6 / float64(requests)
	}
	return cpu
}

func rate(count int, took time.Duration) float64 { return float64(count) / took.Seconds() }

func (b *bench) note(name string, unit unit, against comparison, s sample) {
	row := b.report.add(name, unit, against, s)
	_, _ = fmt.Fprintf(b.progress, "  %s: %s %s\n", name, row.unit.format(s.value), row.formatRatios([]sample{s}))
}

// cpuSeconds leaves out a process that cannot be read.
func cpuSeconds(processes map[string]int) map[string]float64 {
	seconds := map[string]float64{}
	for name, pid := range processes {
		if process, err := procfs.NewProc(pid); err == nil {
			if stat, err := process.Stat(); err == nil {
				seconds[name] = stat.CPUTime()
			}
		}
	}
	return seconds
}

func peakMemory(processes map[string]int) string {
	var peaks []string
	for _, name := range slices.Sorted(maps.Keys(processes)) {
		if process, err := procfs.NewProc(processes[name]); err == nil {
			if status, err := process.NewStatus(); err == nil {
				peaks = append(peaks, fmt.Sprintf("%s %d MB", name, status.VmHWM/1e6))
			}
		}
	}
	if len(peaks) == 0 {
		return ""
	}
	return "\nPeak memory: " + strings.Join(peaks, ", ") + "\n"
}

// await asks until a condition holds.
func await(ctx context.Context, what string, holds func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	for {
		if done, err := holds(); done || err != nil {
			return err
		}
		if err := loop.Pause(ctx, 20*time.Millisecond); err != nil {
			return fmt.Errorf("wait for %s: %w", what, err)
		}
	}
}
