package catalogue

import (
	"slices"
	"sync"

	"example.com/flashsale/pkg/loop"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// maxWaitsPerShopper keeps one shopper from parking hundreds of connections on a sale.
const maxWaitsPerShopper = 16

// waiters are the requests that wait for a shopper's status in one sale to change.
type waiters struct {
	mu    sync.Mutex
	bells map[uint32][]loop.Bell
	// generation and version are those of the last push.
	generation, version int64
}

// Watch gives a bell that rings when the shopper's status may have changed, until leave is called. The bell
// is nil for a shopper who has too many already.
func (s *Sale) Watch(userID string) (bell loop.Bell, leave func()) {
	w, fingerprint := &s.waiters, pb.Fingerprint(userID)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.bells[fingerprint]) >= maxWaitsPerShopper {
		return nil, func() {}
	}
	if w.bells == nil {
		w.bells = map[uint32][]loop.Bell{}
	}
	bell = loop.NewBell()
	w.bells[fingerprint] = append(w.bells[fingerprint], bell)
	return bell, func() { w.remove(fingerprint, bell) }
}

func (w *waiters) remove(fingerprint uint32, bell loop.Bell) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if others := slices.DeleteFunc(w.bells[fingerprint], func(b loop.Bell) bool { return b == bell }); len(others) > 0 {
		w.bells[fingerprint] = others
		return
	}
	delete(w.bells, fingerprint)
	if len(w.bells) == 0 {
		w.bells = nil // a map never shrinks
	}
}

// notify wakes those whom a push names, or everyone if a push before it was missed.
func (w *waiters) notify(push *pb.WatchFlagsResponse) {
	w.mu.Lock()
	missed := push.Flag.Generation != w.generation || push.Flag.Version != w.version+1
	w.generation, w.version = push.Flag.Generation, push.Flag.Version
	for _, fingerprint := range push.Settled {
		ring(w.bells[fingerprint])
	}
	w.mu.Unlock()
	if missed {
		w.wakeAll()
	}
}

func (w *waiters) wakeAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, bells := range w.bells {
		ring(bells)
	}
}

func ring(bells []loop.Bell) {
	for _, bell := range bells {
		bell.Ring()
	}
}
