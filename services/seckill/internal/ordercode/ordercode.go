// Package ordercode makes and checks order codes. A code is an HMAC over shopper, sale, price and
// expiry, so it proves what price the shopper saw, and checking it needs no storage.
package ordercode

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"sync"
)

const (
	// A code is its expiry and price, eight bytes each, and half of their HMAC.
	claimBytes = 16
	codeBytes  = claimBytes + sha256.Size/2
)

var encoding = base64.RawURLEncoding.Strict()

// Signer signs with the first of its keys, and accepts them all.
type Signer struct {
	// macs holds, for each key, HMACs whose pads are computed already.
	macs []*sync.Pool
}

type mac struct {
	hash.Hash
	scratch []byte
}

// NewSigner makes a signer.
func NewSigner(keys [][]byte) *Signer {
	s := &Signer{}
	for _, key := range keys {
		s.macs = append(s.macs, &sync.Pool{New: func() any { return &mac{Hash: hmac.New(sha256.New, key)} }})
	}
	return s
}

// Issue makes a code.
func (s *Signer) Issue(userID, saleID string, price, expiresMs int64) string {
	var code [codeBytes]byte
	binary.BigEndian.PutUint64(code[:], uint64(expiresMs))
	binary.BigEndian.PutUint64(code[8:], uint64(price))
	code = seal(s.macs[0], code, userID, saleID)
	return encoding.EncodeToString(code[:])
}

// Check gives the price in a code, if it is this shopper's for this sale and has not expired.
func (s *Signer) Check(text, userID, saleID string, nowMs int64) (price int64, ok bool) {
	var code [codeBytes]byte
	if len(text) != encoding.EncodedLen(codeBytes) {
		return 0, false
	}
	if n, err := encoding.Decode(code[:], []byte(text)); err != nil || n != codeBytes || nowMs >= int64(binary.BigEndian.Uint64(code[:])) {
		return 0, false
	}
	for _, macs := range s.macs {
		if want := seal(macs, code, userID, saleID); hmac.Equal(code[:], want[:]) {
			return int64(binary.BigEndian.Uint64(code[8:])), true
		}
	}
	return 0, false
}

// seal fills in the HMAC after a code's claims.
func seal(macs *sync.Pool, code [codeBytes]byte, userID, saleID string) [codeBytes]byte {
	m := macs.Get().(*mac)
	defer macs.Put(m)
	// The length keeps the end of one name from passing for the start of the other.
	m.scratch = binary.AppendUvarint(append(m.scratch[:0], code[:claimBytes]...), uint64(len(saleID)))
	m.scratch = append(append(m.scratch, saleID...), userID...)
	m.Reset()
	m.Write(m.scratch)
	copy(code[claimBytes:], m.Sum(m.scratch[:0]))
	return code
}
