// Package slots is a cache of fixed size for what the gateway remembers about each member of a crowd.
//
// A lookup touches a few adjacent slots and allocates nothing. While keys and values hold no pointers,
// the garbage collector never scans the table, which is what a general cache would cost on every request.
package slots

import (
	"math/bits"
	"sync"
)

// ways is the number of slots in which one key may live.
const ways = 4

// Slot is an entry. When a key needs room, the slot with the lowest Until gives way.
type Slot[Key comparable, Value any] struct {
	Value Value
	Key   Key
	Until int64
}

// Table is safe for concurrent use.
type Table[Key comparable, Value any] struct {
	sets  [][ways]Slot[Key, Value]
	locks [512]sync.Mutex
}

// New makes a table with room for so many entries.
func New[Key comparable, Value any](size int) *Table[Key, Value] {
	return &Table[Key, Value]{sets: make([][ways]Slot[Key, Value], max(size/ways, 1))}
}

// Get gives a key's slot, or the zero slot. The hash must follow from the key and be evenly spread.
func (t *Table[Key, Value]) Get(hash uint64, key Key) Slot[Key, Value] {
	set, lock := t.lock(hash)
	defer lock.Unlock()
	for i := range set {
		if set[i].Key == key {
			return set[i]
		}
	}
	return Slot[Key, Value]{}
}

// Update changes a key's slot in one step. A key that had none starts from a zero Value and Until.
func (t *Table[Key, Value]) Update(hash uint64, key Key, change func(*Slot[Key, Value])) {
	set, lock := t.lock(hash)
	defer lock.Unlock()
	weakest := &set[0]
	for i := range set {
		if set[i].Key == key {
			change(&set[i])
			return
		}
		if set[i].Until < weakest.Until {
			weakest = &set[i]
		}
	}
	*weakest = Slot[Key, Value]{Key: key}
	change(weakest)
}

func (t *Table[Key, Value]) lock(hash uint64) (*[ways]Slot[Key, Value], *sync.Mutex) {
	index, _ := bits.Mul64(hash, uint64(len(t.sets)))
	lock := &t.locks[index%uint64(len(t.locks))]
	lock.Lock()
	return &t.sets[index], lock
}
