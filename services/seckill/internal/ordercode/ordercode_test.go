package ordercode_test

import (
	"testing"

	"example.com/flashsale/services/seckill/internal/ordercode"
)

func signer(keys ...string) *ordercode.Signer {
	var raw [][]byte
	for _, key := range keys {
		raw = append(raw, []byte(key))
	}
	return ordercode.NewSigner(raw)
}

func TestACodeIsGoodForOneShopperSaleAndTime(t *testing.T) {
	code := signer("old").Issue("ab", "sale", 990, 1000)
	for name, c := range map[string]struct {
		signer       *ordercode.Signer
		user, saleID string
		nowMs        int64
		good         bool
	}{
		"as issued":            {signer("old"), "ab", "sale", 999, true},
		"during a rotation":    {signer("new", "old"), "ab", "sale", 999, true},
		"after a rotation":     {signer("new"), "ab", "sale", 999, false},
		"at its expiry":        {signer("old"), "ab", "sale", 1000, false},
		"another shopper":      {signer("old"), "aB", "sale", 999, false},
		"another sale":         {signer("old"), "ab", "salf", 999, false},
		"a letter moved along": {signer("old"), "b", "salea", 999, false},
	} {
		if price, good := c.signer.Check(code, c.user, c.saleID, c.nowMs); good != c.good || (good && price != 990) {
			t.Errorf("%s: got price %d and %v, want %v", name, price, good, c.good)
		}
	}
}

func FuzzCheck(f *testing.F) {
	s := signer("key")
	genuine := s.Issue("shopper", "sale", 990, 1000)
	for _, seed := range []string{genuine, genuine + "=", genuine[:42] + "\n", "B" + genuine[1:], ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if _, good := s.Check(code, "shopper", "sale", 0); good != (code == genuine) {
			t.Errorf("Check(%q) = %v", code, good)
		}
	})
}
