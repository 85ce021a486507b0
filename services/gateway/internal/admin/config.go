package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

const (
	tokensFlag = "admin-tokens"
	// defaultActor is the name in the log for whoever uses the unnamed token.
	defaultActor = "admin"
)

var actorName = regexp.MustCompile(`^[\pL\pN._@-]{1,31}$`)

// Config says who may call the admin API.
type Config struct {
	Token settings.Secret
	// Tokens is "name=token,…". It is parsed on use, since a flag's error would print the tokens.
	Tokens string
}

// Flags declares the named tokens. The gateway declares Token, which is part of its surface.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Tokens, tokensFlag, "",
		"more admin tokens, as `name=token,…`, so that the log of admin actions says who did what; a name may stand twice during a rotation")
}

// Validate refuses a token that is missing, short or shared by two names. It never quotes one.
func (c *Config) Validate() error {
	if err := c.Token.Validate(); err != nil {
		return err
	}
	variable := settings.Variable(tokensFlag)
	for n, named := range c.named() {
		if !actorName.MatchString(named.actor) || named.token == "" {
			return fmt.Errorf("%s: entry %d is not name=token, with a name of up to 31 letters, digits and ._@-", variable, n+1)
		}
		if err := settings.CheckSecret(tokensFlag, named.token); err != nil {
			return fmt.Errorf("the token of %s in %w", named.actor, err)
		}
		if actor, _ := c.Authenticate(named.token); actor != named.actor {
			return fmt.Errorf("%s: %s has the same token as %s", variable, named.actor, actor)
		}
	}
	return nil
}

// Authenticate names the admin whose token this is.
func (c Config) Authenticate(token string) (actor string, ok bool) {
	if token == "" {
		return "", false
	}
	// Comparing digests hides the length of a token as well as its bytes.
	offered := sha256.Sum256([]byte(token))
	for _, known := range append([]credential{{defaultActor, c.Token.Current}, {defaultActor, c.Token.Previous}}, c.named()...) {
		if digest := sha256.Sum256([]byte(known.token)); subtle.ConstantTimeCompare(offered[:], digest[:]) == 1 {
			return known.actor, true
		}
	}
	return "", false
}

type credential struct{ actor, token string }

func (c Config) named() []credential {
	var credentials []credential
	for entry := range strings.FieldsFuncSeq(c.Tokens, func(r rune) bool { return r == ',' || r == '\n' }) {
		actor, token, _ := strings.Cut(entry, "=")
		credentials = append(credentials, credential{strings.TrimSpace(actor), strings.TrimSpace(token)})
	}
	return credentials
}
