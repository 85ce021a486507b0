package shop

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/rs/xid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/flashsale/e2e/stack"
)

// Notice is the shop's word that it has received a payment.
type Notice struct {
	PaymentID string `json:"payment_id"`
	OrderID   string `json:"order_id"`
	Amount    string `json:"amount"`
	Currency  string `json:"currency"`

	// SentAt and Secret replace the present time and the shop's secret in the signature.
	SentAt time.Time `json:"-"`
	Secret string    `json:"-"`
}

// NoticeFor returns the notice of a new payment of the order's total.
func NoticeFor(order Order) Notice {
	return Notice{PaymentID: "pay_" + xid.New().String(), OrderID: order.ID, Amount: order.Total, Currency: order.Currency}
}

// Pay sends the notice of a new payment of the order's total.
func (s *Shop) Pay(order Order) Reply[Order] { return s.Notify(NoticeFor(order)) }

// Notify is POST /v1/payments, signed per Standard Webhooks.
func (s *Shop) Notify(notice Notice, options ...CallOption) Reply[Order] {
	id, sentAt := "msg_"+xid.New().String(), cmp.Or(notice.SentAt, time.Now())
	body, err := json.Marshal(notice)
	if err != nil {
		return Reply[Order]{Err: err}
	}
	signer, err := standardwebhooks.NewWebhook(cmp.Or(notice.Secret, s.Settings[stack.PaymentSecret]))
	if err != nil {
		return Reply[Order]{Err: err}
	}
	signature, err := signer.Sign(id, sentAt, body)
	if err != nil {
		return Reply[Order]{Err: err}
	}
	client := s.Visitor().with(
		Header(standardwebhooks.HeaderWebhookID, id),
		Header(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(sentAt.Unix(), 10)),
		Header(standardwebhooks.HeaderWebhookSignature, signature))
	return Call[Order](client.with(options...), http.MethodPost, "/v1/payments", body)
}
