package shopper

import (
	"net/http"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/batch"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (a *API) listOrders(r request) error {
	query, page, err := r.page()
	if err != nil {
		return err
	}
	state, err := httpio.OrderState(query)
	if err != nil {
		return err
	}
	filter := &pb.OrderFilter{UserId: r.shopper.ID, SaleId: query.Get("sale_id"), State: state}
	reply, err := callAlone(r, a.personalCalls, a.Orders.ListOrders, &pb.ListOrdersRequest{Filter: filter, Page: page})
	if err != nil {
		return err
	}
	for _, order := range reply.Orders {
		a.shown.note(order, r.now)
	}
	httpio.WriteJSON(r.w, http.StatusOK, api.NewList(reply.Orders, reply.NextCursor, api.NewOrder))
	return nil
}

func (a *API) getOrder(r request) error {
	order, err := r.order()
	if err != nil {
		return err
	}
	return answerOrder(r, a.shown, a.batches.orders, order)
}

func (a *API) cancelOrder(r request) error {
	order, err := r.order()
	if err != nil {
		return err
	}
	return answerOrder(r, a.shown, a.batches.cancels, order)
}

func (a *API) confirmOrder(r request) error {
	order, err := r.order()
	if err != nil {
		return err
	}
	var body api.Confirmation
	if err := httpio.ReadJSON(r.Request, maxBodyBytes, &body); err != nil {
		return err
	}
	return answerOrder(r, a.shown, a.batches.confirms, &pb.Confirmation{Order: order, AddressId: body.AddressID})
}

// order names the order in the path as the shopper's, so that another's is not found.
func (r request) order() (*pb.OrderRef, error) {
	id, err := httpio.Path(r.Request, "id")
	return &pb.OrderRef{OrderId: id, UserId: r.shopper.ID}, err
}

// answerOrder sends an item with the next batch, and answers with the order as it then stands.
func answerOrder[Item any](r request, shown shownOrders, batcher *batch.Batcher[Item, *pb.OrderResult], item Item) error {
	result, err := batcher.Do(r.Context(), item)
	if err != nil {
		return err
	}
	if result.Problem != nil {
		return &problem.Error{Problem: result.Problem}
	}
	shown.note(result.Order, r.now)
	httpio.WriteJSON(r.w, http.StatusOK, api.NewOrder(result.Order))
	return nil
}
