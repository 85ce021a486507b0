// Package heap tunes the garbage collector for a process that keeps little and allocates fast.
package heap

import "runtime"

const floorBytes = 32 << 20

// Floor keeps the collector from running hundreds of times a second under load, until release is called.
// Its memory counts as live, but is never touched and so never resident.
func Floor() (release func()) {
	floor := make([]byte, floorBytes)
	return func() { runtime.KeepAlive(floor) }
}
