package admin

import (
	"strings"
	"testing"

	"example.com/flashsale/pkg/settings"
)

func tokenOf(letter string) string { return strings.Repeat(letter, settings.MinSecretBytes) }

func TestTokensNameTheirAdmins(t *testing.T) {
	t.Parallel()
	config := Config{
		Token:  settings.Secret{Current: tokenOf("a"), Previous: tokenOf("p")},
		Tokens: "mei=" + tokenOf("m") + "==, 小王=" + tokenOf("w") + "\nmei=" + tokenOf("n") + "\n",
	}
	if err := config.Validate(); err != nil {
		t.Fatal(err)
	}
	for token, want := range map[string]string{
		tokenOf("a"): "admin", tokenOf("p"): "admin", tokenOf("m") + "==": "mei", tokenOf("n"): "mei", tokenOf("w"): "小王",
		tokenOf("m"): "", tokenOf("a") + "a": "", "mei": "", "": "",
	} {
		if actor, ok := config.Authenticate(token); actor != want || ok != (want != "") {
			t.Errorf("Authenticate(%q) = %q, %t, want %q", token, actor, ok, want)
		}
	}
	config.Token.Previous = ""
	if _, ok := config.Authenticate(""); ok {
		t.Error("the empty token passes for a previous one that is not set")
	}
}

func TestBadNamedTokensAreRefusedWithoutBeingShown(t *testing.T) {
	t.Parallel()
	for tokens, want := range map[string]string{
		tokenOf("x"):        "entry 1",
		tokenOf("x") + "==": "entry 1",
		"=" + tokenOf("x"):  "entry 1",
		"mei=xxxx":          "too short",
		"mei=" + tokenOf("x") + ",omar=" + tokenOf("x"): "omar has the same token as mei",
		"mei=" + tokenOf("a"):                           "mei has the same token as admin",
	} {
		config := Config{Token: settings.Secret{Current: tokenOf("a")}, Tokens: tokens}
		err := config.Validate()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "FLASHSALE_ADMIN_TOKENS") || strings.Contains(err.Error(), "xxxx") {
			t.Errorf("%q gives %v, want the variable and %q but not the token", tokens, err, want)
		}
	}
}
