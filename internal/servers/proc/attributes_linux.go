package proc

import "syscall"

// childAttributes ties the child's life to the parent's. Its own process group keeps a
// terminal's Ctrl-C from it, so that the parent stops its children in order.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
