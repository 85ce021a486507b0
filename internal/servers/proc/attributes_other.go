//go:build !linux

package proc

import "syscall"

// childAttributes leaves the child in the parent's process group. With no parent-death signal
// here, a terminal's Ctrl-C has to reach it directly.
func childAttributes() *syscall.SysProcAttr { return nil }
