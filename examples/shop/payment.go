package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// order is the part of a flashsale order that this shop reads.
type order struct {
	ID       string `json:"id"`
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
	Total    string `json:"total"`
	Currency string `json:"currency"`
	State    string `json:"state"`
	Version  int    `json:"version"`
}

// pay stands for the payment page and the provider's callback in one.
func (s *shop) pay(w http.ResponseWriter, r *http.Request) {
	// The amount comes from flashsale, never from the browser.
	bill, err := s.readOrder(r.Context(), r.FormValue("order_id"))
	if err == nil && bill.State == "unpaid" {
		// A real shop takes the money here, and repeats the notice until it is answered with 200.
		bill, err = s.sendNotice(r.Context(), "pay-"+bill.ID, bill)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	if target, ok := s.returnTo(r); ok {
		http.Redirect(w, r, target, http.StatusSeeOther)
		return
	}
	_, _ = fmt.Fprintln(w, bill.State)
}

func (s *shop) readOrder(ctx context.Context, id string) (order, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.adminURL+"/admin/v1/orders/"+url.PathEscape(id), nil)
	if err != nil {
		return order{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.adminToken)
	return s.call(request)
}

// sendNotice reports a payment. The same payment id may be sent any number of times, and counts once.
func (s *shop) sendNotice(ctx context.Context, paymentID string, bill order) (order, error) {
	body, err := json.Marshal(map[string]string{"payment_id": paymentID, "order_id": bill.ID, "amount": bill.Total, "currency": bill.Currency})
	if err != nil {
		return order{}, err
	}
	now := time.Now()
	signature, err := s.notices.Sign(paymentID, now, body)
	if err != nil {
		return order{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.flashsaleURL+"/v1/payments", bytes.NewReader(body))
	if err != nil {
		return order{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, paymentID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return s.call(request)
}

func (s *shop) call(request *http.Request) (answer order, err error) {
	response, err := s.client.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		problem, _ := io.ReadAll(response.Body)
		return answer, fmt.Errorf("flashsale answered %s: %s", response.Status, problem)
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}
