package login

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/services/gateway/internal/httpio"
	"example.com/flashsale/services/gateway/internal/paced"
)

const (
	// fetchGap is the most often that tokens with made-up key ids can have the keys fetched.
	fetchGap     = time.Second
	fetchTimeout = 5 * time.Second
	minRSABits   = 2048
)

// jwks follows the shop's public keys. It fetches them itself because the token cache must learn of a
// removal, and a shopper must be told busy, not unauthenticated, while the keys cannot be read.
type jwks struct {
	url      string
	interval time.Duration
	client   *http.Client
	fetches  *paced.Job
	ring     atomic.Pointer[keyring]
}

type keyring struct {
	keys keyfunc.Keyfunc
	// identities spells each key in full, to tell when one has gone or changed.
	identities []string
	// epoch rises with each removal.
	epoch uint64
}

func newJWKS(url string, interval time.Duration) *jwks {
	j := &jwks{url: url, interval: interval, client: &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}}
	j.fetches = paced.New(fetchGap, fetchTimeout, j.fetch)
	return j
}

func (j *jwks) run(ctx context.Context, log *slog.Logger) {
	loop.Every(ctx, log, "read FLASHSALE_JWKS_URL", j.interval, nil, j.fetches.Do)
	j.fetches.Close()
	j.client.CloseIdleConnections()
}

func (j *jwks) epoch() uint64 {
	if j != nil {
		if ring := j.ring.Load(); ring != nil {
			return ring.epoch
		}
	}
	return 0
}

// key finds a token's key, fetching the keys again if it is a new one.
func (j *jwks) key(ctx context.Context, token *jwt.Token) (any, error) {
	if ring := j.ring.Load(); ring != nil {
		if key, err := ring.keys.Keyfunc(token); !errors.Is(err, jwkset.ErrKeyNotFound) {
			return key, err
		}
	}
	if j.fetches.Do(ctx) != nil { // the periodic fetch logs why
		return nil, problem.Busy("the keys of the shop's login cannot be read just now; try again")
	}
	return j.ring.Load().keys.Keyfunc(token)
}

func (j *jwks) fetch(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, j.url, nil)
	if err != nil {
		return err
	}
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := httpio.Fetch(j.client, request, &set); err != nil {
		return err
	}
	if set.Keys == nil {
		return errors.New("the answer is not a JWK set")
	}

	next, storage := &keyring{epoch: j.epoch()}, jwkset.NewMemoryStorage()
	for _, raw := range set.Keys {
		// A set may hold keys for other purposes and of kinds unknown here, which RFC 7517 says to pass over.
		key, err := jwkset.NewJWKFromRawJSON(raw, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
		if err != nil || !fitToVerify(key) {
			continue
		}
		if err := storage.KeyWrite(ctx, key); err != nil {
			return err
		}
		next.identities = append(next.identities, string(httpio.Encode(key.Marshal())))
	}
	if next.keys, err = keyfunc.New(keyfunc.Options{Storage: storage}); err != nil {
		return err
	}
	gone := func(identity string) bool { return !slices.Contains(next.identities, identity) }
	if last := j.ring.Load(); last != nil && slices.ContainsFunc(last.identities, gone) {
		next.epoch++
	}
	j.ring.Store(next)
	return nil
}

func fitToVerify(key jwkset.JWK) bool {
	if public, ok := key.Key().(*rsa.PublicKey); ok && public.N.BitLen() < minRSABits {
		return false
	}
	return key.Marshal().USE != jwkset.UseEnc
}
