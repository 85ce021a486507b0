package shop

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/proc"
)

const crashReportBytes = 8 << 10

var crashStart = regexp.MustCompile(`(?m)^(WARNING: DATA RACE|panic: |fatal error: )`)

// Logs returns all that the shop's processes have written.
func (s *Shop) Logs() string {
	var all strings.Builder
	for _, node := range s.AllNodes() {
		all.WriteString(node.Log())
	}
	return all.String()
}

// logLengths marks where a test's part of shared logs begins.
func logLengths(nodes []*stack.Node) map[*stack.Node]int {
	lengths := map[*stack.Node]int{}
	for _, node := range nodes {
		lengths[node] = len(node.Log())
	}
	return lengths
}

// reviewLogs fails the test if a process crashed or raced, and shows the logs of a failed test.
func reviewLogs(t testing.TB, nodes []*stack.Node, from map[*stack.Node]int) {
	for _, node := range nodes {
		if err := crashReport(node.Name, node.Log()[from[node]:]); err != nil {
			t.Error(err)
		}
	}
	if !t.Failed() {
		return
	}
	for _, node := range nodes {
		if log := node.Log()[from[node]:]; log != "" {
			t.Logf("log of %s:\n%s", node.Name, proc.Tail(log))
		}
	}
}

func crashReport(name, log string) error {
	found := crashStart.FindStringIndex(log)
	if found == nil {
		return nil
	}
	return fmt.Errorf("%s reported:\n%.*s", name, crashReportBytes, log[found[0]:])
}
