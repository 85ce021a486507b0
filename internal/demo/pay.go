package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/flashsale/internal/api"
)

// bill reads the order from flashsale. An amount in the link could be anything.
func (d *Demo) bill(r *http.Request) (page, error) {
	target, err := returnTo(r)
	if err != nil {
		return page{}, err
	}
	if r.FormValue("order_id") == "" {
		return page{}, invalid("order_id is required")
	}
	order, err := d.admin.Order(r.Context(), r.FormValue("order_id"))
	return page{ReturnTo: target.String(), Order: order}, err
}

func (d *Demo) showPayment(w http.ResponseWriter, r *http.Request) {
	bill, err := d.bill(r)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	d.show(w, r, "pay", bill)
}

func (d *Demo) takePayment(w http.ResponseWriter, r *http.Request) {
	bill, err := d.bill(r)
	if err == nil {
		err = d.pay(r.Context(), bill.Order)
	}
	if err != nil {
		d.fail(w, r, err)
		return
	}
	http.Redirect(w, r, bill.ReturnTo, http.StatusSeeOther)
}

// pay sends the signed notice of a payment. Its id follows from the order's, so a double click pays once.
func (d *Demo) pay(ctx context.Context, order api.Order) error {
	notice := api.PaymentNotice{PaymentID: "demo-" + order.ID, OrderID: order.ID, Amount: order.Total, Currency: string(order.Currency)}
	body, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	signer, err := webhooks.NewWebhook(d.options.PaymentSecret)
	if err != nil {
		return fmt.Errorf("read the payment secret: %w", err)
	}
	now := time.Now()
	signature, err := signer.Sign(notice.PaymentID, now, body)
	if err != nil {
		return fmt.Errorf("sign a payment notice: %w", err)
	}
	header := http.Header{}
	header.Set(webhooks.HeaderWebhookID, notice.PaymentID)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, signature)
	_, err = post[api.Order](ctx, d.shop.with(header), "/v1/payments", json.RawMessage(body))
	return err
}
