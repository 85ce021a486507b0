package drills

import (
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
)

func TestSecretRotatesInMidSale(t *testing.T) {
	d := underLoad(t, start(t))
	const previous = stack.Secret + "_PREVIOUS"
	old, fresh := d.Settings[stack.Secret], stack.RandomSecrets()[stack.Secret]
	rollOut := func(settings stack.Settings) {
		for _, node := range d.AllNodes() {
			node.Configure(settings)
			d.Restart(t, node)
			d.awaitSelling(t)
		}
	}
	early, late := d.NewShopper(), d.NewShopper()
	earlyCode, lateCode := early.Code(d.roomy).OK(t).Code, late.Code(d.roomy).OK(t).Code

	rollOut(stack.Settings{previous: fresh})
	rollOut(stack.Settings{stack.Secret: fresh, previous: old})
	early.Enter(d.roomy, earlyCode).OK(t)
	d.awaitWin(t, early)
	rollOut(stack.Settings{previous: ""})
	late.Enter(d.roomy, lateCode).Refused(t, shop.BadCode)
	d.finish(t)

	gateway := d.Node(shop.Gateway)
	gateway.Kill()
	gateway.Configure(stack.Settings{stack.Secret: old})
	must(t, gateway.Launch())
	shop.Eventually(t, func() error { return mentions(gateway.Log(), "FLASHSALE_SECRET differs") })
	awaitUnready(t, d.Shop, shop.Gateway)
}
