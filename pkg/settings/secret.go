package settings

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"github.com/spf13/pflag"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// MinSecretBytes is the shortest secret that is accepted.
const MinSecretBytes = 32

// Secret is a setting that can be rotated: Current signs, and Previous is accepted as well.
type Secret struct {
	Current, Previous string
	flag              string
}

// Flags declares the setting, and its twin with -previous appended.
func (s *Secret) Flags(flags *pflag.FlagSet, name, usage string) {
	s.flag = name
	flags.StringVar(&s.Current, name, "", usage)
	flags.StringVar(&s.Previous, name+"-previous", "", "a second value of "+Variable(name)+" that is accepted during a rotation")
}

// IsSet reports whether there is a secret.
func (s *Secret) IsSet() bool { return s.Current != "" }

// Validate refuses a secret that is missing or short, naming the setting.
func (s *Secret) Validate() error {
	if !s.IsSet() {
		return fmt.Errorf("%s is required: a random secret of at least %d bytes", Variable(s.flag), MinSecretBytes)
	}
	if err := CheckSecret(s.flag, s.Current); err != nil || s.Previous == "" {
		return err
	}
	return CheckSecret(s.flag+"-previous", s.Previous)
}

// CheckSecret refuses a short secret, naming the variable of its flag.
func CheckSecret(flag, secret string) error {
	if len(secret) < MinSecretBytes {
		return fmt.Errorf("%s is too short: it has %d bytes and needs at least %d", Variable(flag), len(secret), MinSecretBytes)
	}
	return nil
}

// Values lists the accepted values, the current one first.
func (s *Secret) Values() []string {
	if s.Previous == "" {
		return []string{s.Current}
	}
	return []string{s.Current, s.Previous}
}

// Keys derives a key for one purpose from each accepted value, so that what is signed for one purpose
// is worthless for another.
func (s *Secret) Keys(purpose string) [][]byte {
	var keys [][]byte
	for _, value := range s.Values() {
		mac := hmac.New(sha256.New, []byte(value))
		mac.Write([]byte(purpose))
		keys = append(keys, mac.Sum(nil))
	}
	return keys
}

// WebhookKeys validates a Standard Webhooks secret, and gives a key for each accepted value.
func (s *Secret) WebhookKeys() ([]*standardwebhooks.Webhook, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	var keys []*standardwebhooks.Webhook
	for _, value := range s.Values() {
		key, err := standardwebhooks.NewWebhook(value)
		if err != nil {
			return nil, fmt.Errorf("%s, and its previous value if there is one, must be whsec_ followed by base64", Variable(s.flag))
		}
		keys = append(keys, key)
	}
	return keys, nil
}
