package proc

import (
	"fmt"
	"os"
	"strings"
)

const tailLines = 40

// Log returns all that the program has written, over all of its runs.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.LogFile)
	if err != nil {
		return fmt.Sprintf("(no log: %v)", err)
	}
	return string(text)
}

// Tail returns the last lines of a log.
func Tail(log string) string {
	lines := strings.SplitAfter(log, "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "")
}
