package e2e

import (
	"testing"

	"example.com/flashsale/e2e/shop"
)

func TestTheAddressListPagesLikeAnyOtherAndARepeatAddsNothing(t *testing.T) {
	t.Parallel()
	ann := shop.Shared(t, shop.Embedded).NewShopper()
	add := func(street string) string {
		address := shop.SomeAddress()
		address.Address = street
		return ann.AddAddress(address).OK(t).ID
	}
	list := func(query shop.Query) shop.Reply[shop.Page[shop.Address]] {
		return shop.List[shop.Address](ann.Client, "/v1/addresses", query)
	}
	home := add("home")
	add("work")
	add("school")
	shop.Equal(t, "the id of a repeat", add("home"), home)

	first := list(shop.Query{"limit": "1"}).OK(t)
	shop.Equal(t, "addresses on the first page", len(first.Items), 1)
	ann.DeleteAddress(first.Items[0].ID).OK(t)
	shop.Equal(t, "addresses after one that was deleted", len(shop.All(t, list, shop.Query{"limit": "1", "cursor": first.NextCursor})), 2)
	list(shop.Query{"limit": "1001"}).Refused(t, shop.InvalidRequest)
	list(shop.Query{"cursor": "!"}).Refused(t, shop.InvalidRequest)
}
