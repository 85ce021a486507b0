package e2e

import (
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/queue"
)

func TestConsoleShowsWhatIsWrongBehindIt(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	sale := s.OpenSale(t)
	broker, err := amqp.Dial(s.Settings[stack.AMQPURL])
	servertest.Require(t, err)
	defer broker.Close()
	channel, err := broker.Channel()
	servertest.Require(t, err)
	servertest.Require(t, channel.Publish("", queue.Name(0), true, false, amqp.Publishing{Body: []byte("\xff not a message")}))
	shop.Eventually(t, func() error {
		return shop.Want("dead letters", len(shop.List[struct{}](s.Admin.Client, "/admin/v1/dead-letters", nil).OK(t).Items), 1)
	})
	page := openConsole(t, s, "#/")
	page.Tolerate(`status of 503 `)

	page.Click(`#alerts a[href="#/dead-letters"]`)
	page.AwaitText("td", "Unreadable")
	page.Click("#replay")
	page.Click("[name=discard]")
	confirmDialog(page)
	page.AwaitText("main", "There are no dead letters")

	showView(page, "#/sales/"+sale.ID)
	s.Node(shop.Orders).Kill()
	page.AwaitText("#stale", "not live")
	s.Restart(t, s.Node(shop.Orders))
	page.AwaitGone("#stale")

	s.Node(shop.Seckill).Kill()
	showView(page, "#/")
	page.AwaitText("[data-day]", "Published but not loaded: 1")
}
