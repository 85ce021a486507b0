package stack

import (
	"crypto/rand"
	"encoding/base64"
	"maps"
	"os"
	"slices"
	"strings"
)

// The settings that a stack fills in and that its users read back.
const (
	MySQLDSN      = "FLASHSALE_MYSQL_DSN"
	RedisURL      = "FLASHSALE_REDIS_URL"
	AMQPURL       = "FLASHSALE_AMQP_URL"
	DataDir       = "FLASHSALE_DATA_DIR"
	Secret        = "FLASHSALE_SECRET"
	JWTSecret     = "FLASHSALE_JWT_SECRET"
	AdminToken    = "FLASHSALE_ADMIN_TOKEN"
	PaymentSecret = "FLASHSALE_PAYMENT_SECRET"
	AdminURL      = "FLASHSALE_ADMIN_URL"
	Listen        = "FLASHSALE_LISTEN"
	AdminListen   = "FLASHSALE_ADMIN_LISTEN"
	OpsListen     = "FLASHSALE_OPS_LISTEN"
	RPCListen     = "FLASHSALE_RPC_LISTEN"
)

// Settings are environment variables by name. An empty value leaves the variable unset.
type Settings map[string]string

// RandomSecrets returns a fresh value for every secret.
func RandomSecrets() Settings {
	secret := func() string { return rand.Text() + rand.Text() }
	return Settings{
		Secret:        secret(),
		JWTSecret:     secret(),
		AdminToken:    secret(),
		PaymentSecret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(secret())),
	}
}

// With returns a copy of s in which later settings replace earlier ones.
func (s Settings) With(layers ...Settings) Settings {
	merged := Settings{}
	maps.Copy(merged, s)
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// Assignments returns the settings as sorted NAME=value pairs.
func (s Settings) Assignments() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if s[name] != "" {
			pairs = append(pairs, name+"="+s[name])
		}
	}
	return pairs
}

// Environ is the environment of a child with these settings. The caller's own FLASHSALE_ variables
// are left out, since they may point at a real shop.
func (s Settings) Environ() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "FLASHSALE_") })
	// A binary with the race detector otherwise sleeps for a second before it exits.
	return slices.Concat([]string{"GORACE=atexit_sleep_ms=0"}, inherited, s.Assignments())
}
