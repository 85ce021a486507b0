package login

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"example.com/flashsale/services/gateway/internal/slots"
)

const (
	// cacheSize slots of 64 bytes take 48 MB, and hold 97% of a crowd of 400,000.
	cacheSize = 768 << 10
	// maxKeep keeps long-lived tokens from outranking newer ones in the cache for ever.
	maxKeep = time.Hour
)

// tokenKey is half of a token's SHA-256. A weaker hash would let a forged token pass for a verified one.
type tokenKey [2]uint64

// newTokenKey mixes in the epoch of the public keys, so that removing a key forgets every token.
func newTokenKey(token string, epoch uint64) tokenKey {
	var stack [1024]byte
	digest := sha256.Sum256(append(stack[:0], token...))
	return tokenKey{binary.LittleEndian.Uint64(digest[:]), binary.LittleEndian.Uint64(digest[8:]) ^ epoch}
}

// inlineID holds a shopper's id without a pointer. A UUID fits; a longer id is left empty.
type inlineID struct {
	length uint8
	bytes  [39]byte
}

// tokenCache spares a request the parsing and the signature, which cost more than all its other work.
type tokenCache struct {
	table *slots.Table[tokenKey, inlineID]
}

func newTokenCache() tokenCache { return tokenCache{slots.New[tokenKey, inlineID](cacheSize)} }

// get reports whether a token is known to be good, and gives its shopper's id if that fitted.
func (c tokenCache) get(key tokenKey, now time.Time) (id string, known bool) {
	slot := c.table.Get(key[0], key)
	return string(slot.Value.bytes[:slot.Value.length]), now.UnixMilli() < slot.Until
}

func (c tokenCache) put(key tokenKey, id string, now, expires time.Time) {
	c.table.Update(key[0], key, func(slot *slots.Slot[tokenKey, inlineID]) {
		slot.Until = now.Add(min(expires.Sub(now), maxKeep)).UnixMilli()
		if len(id) <= len(slot.Value.bytes) {
			slot.Value.length = uint8(copy(slot.Value.bytes[:], id))
		}
	})
}
