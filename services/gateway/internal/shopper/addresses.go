package shopper

import (
	"net/http"
	"slices"
	"strings"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/paging"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (a *API) listAddresses(r request) error {
	_, page, err := r.page()
	if err != nil {
		return err
	}
	after, limit, err := paging.Parse[string](page)
	if err != nil {
		return err
	}
	reply, err := callAlone(r, a.personalCalls, a.Orders.ListAddresses, &pb.ListAddressesRequest{UserId: r.shopper.ID})
	if err != nil {
		return err
	}
	// A book is small and comes whole. Its ids rise with time, and still mark a place after a deletion.
	book := slices.DeleteFunc(reply.Addresses, func(address *pb.Address) bool { return after != nil && address.Id <= *after })
	slices.SortFunc(book, func(x, y *pb.Address) int { return strings.Compare(x.Id, y.Id) })
	book, next := paging.Cut(book, limit, (*pb.Address).GetId)
	httpio.WriteJSON(r.w, http.StatusOK, api.NewList(book, next, api.NewAddress))
	return nil
}

// saveAddress replaces the address that the path names, or adds one where the path names none.
func (a *API) saveAddress(success int) handler {
	return func(r request) error {
		id, err := httpio.Path(r.Request, "id")
		if err != nil {
			return err
		}
		var body api.Address
		if err := httpio.ReadJSON(r.Request, maxBodyBytes, &body); err != nil {
			return err
		}
		address := &pb.Address{Id: id, Recipient: body.Recipient, Phone: body.Phone, Address: body.Address, IsDefault: body.Default}
		reply, err := callAlone(r, a.personalCalls, a.Orders.SaveAddress, &pb.SaveAddressRequest{UserId: r.shopper.ID, Address: address})
		if err != nil {
			return err
		}
		httpio.WriteJSON(r.w, success, api.NewAddress(reply.Address))
		return nil
	}
}

func (a *API) deleteAddress(r request) error {
	id, err := httpio.Path(r.Request, "id")
	if err != nil {
		return err
	}
	if _, err := callAlone(r, a.personalCalls, a.Orders.DeleteAddress, &pb.DeleteAddressRequest{UserId: r.shopper.ID, Id: id}); err != nil {
		return err
	}
	httpio.WriteEmpty(r.w)
	return nil
}
