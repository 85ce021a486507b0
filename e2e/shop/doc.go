// Package shop is the harness of the end-to-end tests. It runs the real binary and talks to it as
// shoppers, admins and a payment provider do.
//
//	func TestMain(m *testing.M) { shop.Main(m) }
//
//	func TestTheLastUnitHasOneWinner(t *testing.T) {
//		shop.InBothModes(t, func(t *testing.T, s *shop.Shop) {
//			sale := s.OpenSale(t, shop.Stock(1))
//
//			answers := s.Stampede(t, sale, shop.Shoppers(50))
//
//			if winners := answers.Count(shop.Held); winners != 1 {
//				t.Errorf("one unit had %d winners", winners)
//			}
//			s.Audit(t, sale, answers)
//		})
//	}
//
// A test that breaks nothing and needs no setting uses a [Shared] shop, as [InBothModes] does. Any
// other gets its own from [Start] or [StartInBothModes].
//
// Every route is a method of [Shopper] or [Admin] that returns a [Reply]. Those methods never end
// the test, so any goroutine may call them:
//
//	order := alice.Confirm(id, address.ID).OK(t)
//	bob.Confirm(id, address.ID).Refused(t, shop.NotFound)
//
// Like a good client, they retry rate_limited and busy; [NoRetry] turns that off. Requests and
// replies are checked against the gateway's OpenAPI document.
//
// The go command does not know that these tests depend on the binary's source. Run them with
// -count=1, or it may show a cached result.
package shop
