package console

import (
	"hash/maphash"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// An address may fail to log in failureBurst times at once, and after that once a second.
	failureBurst = 10
	// Addresses share this many allowances, so that no number of them makes memory grow.
	allowances = 1024
)

// tries limits the failed logins from each address.
type tries struct {
	seed     maphash.Seed
	mutex    sync.Mutex
	failures [allowances]*rate.Limiter
}

func newTries() *tries {
	t := &tries{seed: maphash.MakeSeed()}
	for i := range t.failures {
		t.failures[i] = rate.NewLimiter(rate.Every(time.Second), failureBurst)
	}
	return t
}

// attempt runs try, unless the address has failed too often. Then even the right token is not looked
// at, or a guesser could still tell it from the wrong ones.
func (t *tries) attempt(remoteAddr string, now time.Time, try func() (succeeded bool)) (tried bool) {
	host, _, _ := net.SplitHostPort(remoteAddr) // net/http always gives host:port
	failures := t.failures[maphash.String(t.seed, host)%allowances]

	t.mutex.Lock()
	defer t.mutex.Unlock()
	if failures.TokensAt(now) < 1 {
		return false
	}
	if !try() {
		failures.AllowN(now, 1)
	}
	return true
}
