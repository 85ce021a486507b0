package console

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"time"

	"example.com/flashsale/pkg/settings"
)

const (
	// sessionLife covers a working day.
	sessionLife = 12 * time.Hour
	expiryBytes = 8
)

// sessions seals an admin token and an expiry into a cookie's value. Nothing is stored, so a session
// works on every gateway; and as its token is checked on each request, removing the token ends it.
//
// There is a cipher for each accepted secret, the current one first.
type sessions []cipher.AEAD

func newSessions(secret settings.Secret) (sessions, error) {
	var s sessions
	for _, key := range secret.Keys("console session") {
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, fmt.Errorf("key the console's sessions: %w", err)
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, fmt.Errorf("key the console's sessions: %w", err)
		}
		s = append(s, aead)
	}
	return s, nil
}

func (s sessions) seal(token string, now time.Time) string {
	plain := binary.BigEndian.AppendUint64(nil, uint64(now.Add(sessionLife).Unix()))
	return base64.RawURLEncoding.EncodeToString(s[0].Seal(nil, nil, append(plain, token...), nil))
}

// open gives the token of a session that is genuine and has not expired.
func (s sessions) open(value string, now time.Time) (token string, ok bool) {
	sealed, err := base64.RawURLEncoding.DecodeString(value)
	if err != nil {
		return "", false
	}
	for _, aead := range s {
		plain, err := aead.Open(nil, nil, sealed, nil)
		if err == nil && now.Unix() < int64(binary.BigEndian.Uint64(plain)) {
			return string(plain[expiryBytes:]), true
		}
	}
	return "", false
}
