package e2e

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
)

func TestOnlyConfiguredOriginsMayCallTheShopperAPI(t *testing.T) {
	t.Parallel()
	const own, allowOrigin = "https://shop.example", "Access-Control-Allow-Origin"
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_CORS_ORIGINS", own+",https://*.brand.example"))
	preflight := func(s *shop.Shop, origin string) http.Header {
		asking := s.Visitor().With(shop.Header("Origin", origin), shop.Header("Access-Control-Request-Method", http.MethodPost),
			shop.Header("Access-Control-Request-Headers", "authorization,content-type"))
		return asking.Do(http.MethodOptions, "/v1/sales/any/entry", nil).Header
	}

	for _, origin := range []string{own, "https://m.brand.example"} {
		shop.Equal(t, "the allowed origin", preflight(s, origin).Get(allowOrigin), origin)
	}
	for _, origin := range []string{"https://shop.example.other.example", "http://shop.example", "null"} {
		shop.Equal(t, "the origin allowed to "+origin, preflight(s, origin).Get(allowOrigin), "")
	}
	shop.Equal(t, "the origin allowed by default", preflight(shop.Shared(t, shop.Embedded), own).Get(allowOrigin), "")
	shop.Equal(t, "the origin allowed on the admin port", s.Admin.With(shop.Header("Origin", own)).Sales(nil).Header.Get(allowOrigin), "")

	// A page has to read refusals too.
	refusal := s.Visitor().With(shop.Header("Origin", own)).Orders(nil)
	refusal.Refused(t, shop.Unauthenticated)
	shop.Equal(t, "the origin that may read a refusal", refusal.Header.Get(allowOrigin), own)
	shop.Equal(t, "the allowance of cookies", refusal.Header.Get("Access-Control-Allow-Credentials"), "")
	if exposed := refusal.Header.Get("Access-Control-Expose-Headers"); !strings.Contains(exposed, "Retry-After") {
		t.Errorf("a page can read only %q", exposed)
	}
}

func TestCatalogueSuitsACacheAndPersonalAnswersDoNot(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded)
	sale := s.OpenSale(t)
	for _, path := range []string{"/v1/sales/" + sale.ID, "/v1/sales"} {
		first := s.Visitor().Do(http.MethodGet, path, nil)
		shop.Equal(t, "the Cache-Control of "+path, first.Header.Get("Cache-Control"), "public, max-age=1")
		cache := s.Visitor().With(shop.Header("If-None-Match", first.Header.Get("ETag")))
		shop.Equal(t, "the status of an unchanged "+path, cache.Do(http.MethodGet, path, nil).Status, http.StatusNotModified)

		s.NewShopper().Win(t, sale)
		shop.Eventually(t, func() error {
			return shop.Want("the status of "+path+" after a win", cache.Do(http.MethodGet, path, nil).Status, http.StatusOK)
		})
	}

	s.Admin.EditSale(sale.ID, shop.SaleFields{Title: "Renamed"}).OK(t)
	shop.Equal(t, "the title right after the edit", s.Visitor().Sale(sale.ID).OK(t).Title, "Renamed")
	for _, path := range []string{"/v1/time", "/v1/sales/" + sale.ID + "/entry", "/v1/orders", "/v1/orders/unknown", "/v1/addresses"} {
		shop.Equal(t, "the Cache-Control of "+path, s.NewShopper().Do(http.MethodGet, path, nil).Header.Get("Cache-Control"), "no-store")
	}
}

func TestRateLimitsArePerShopperAndPollingHasItsOwn(t *testing.T) {
	t.Parallel()
	// So slow a rate leaves only the least burst, of 10.
	s := shop.Start(t, shop.Embedded, shop.Set("FLASHSALE_RATE_LIMIT", "0.001"), shop.Set("FLASHSALE_POLL_RATE_LIMIT", "0.001"))
	sale := s.OpenSale(t)
	ann := s.NewShopper().With(shop.NoRetry())
	for range 10 {
		ann.Code(sale).OK(t)
	}
	limited := ann.Code(sale)
	limited.Refused(t, shop.RateLimited)
	shop.Equal(t, "Retry-After", limited.Header.Get("Retry-After"), "1")
	ann.With(shop.Bearer(s.Token(ann.ID, jwt.MapClaims{"jti": "another login"}))).Code(sale).Refused(t, shop.RateLimited)

	for range 10 {
		ann.Entry(sale).OK(t)
	}
	ann.Entry(sale).Refused(t, shop.RateLimited)
	ann.Sale(sale.ID).OK(t)

	bob := s.NewShopper().With(shop.NoRetry())
	shop.Equal(t, "an order that was bought within one burst", s.Pay(bob.Checkout(t, bob.Win(t, sale))).OK(t).State, shop.Paid)
}

func TestLoginAndPaymentSecretsRotateWithTwoValidAtOnce(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Embedded)
	sale, node := s.OpenSale(t), s.Node(shop.Gateway)
	old, next := s.Settings.With(), stack.RandomSecrets()
	ann := s.NewShopper()
	first := shop.NoticeFor(ann.Checkout(t, ann.Win(t, sale)))

	node.Configure(stack.Settings{
		stack.JWTSecret: next[stack.JWTSecret], stack.JWTSecret + "_PREVIOUS": old[stack.JWTSecret],
		stack.PaymentSecret: next[stack.PaymentSecret], stack.PaymentSecret + "_PREVIOUS": old[stack.PaymentSecret],
	})
	s.Restart(t, node)
	s.Settings[stack.JWTSecret] = next[stack.JWTSecret]
	bob := s.NewShopper()
	second := shop.NoticeFor(bob.Checkout(t, bob.Win(t, sale)))
	second.Secret = next[stack.PaymentSecret]
	ann.Orders(nil).OK(t)
	shop.Equal(t, "the order paid under the old secret", s.Notify(first).OK(t).State, shop.Paid)
	shop.Equal(t, "the order paid under the new secret", s.Notify(second).OK(t).State, shop.Paid)

	node.Configure(stack.Settings{stack.JWTSecret + "_PREVIOUS": "", stack.PaymentSecret + "_PREVIOUS": ""})
	s.Restart(t, node)
	ann.Orders(nil).Refused(t, shop.Unauthenticated)
	s.Notify(first).Refused(t, shop.Unauthenticated)
	bob.Orders(nil).OK(t)
	s.Notify(second).OK(t)

	node.Configure(stack.Settings{stack.PaymentSecret: ""})
	s.Restart(t, node)
	s.Notify(second).Refused(t, shop.Unauthenticated)
}

func TestNothingPersonalOrSecretReachesALog(t *testing.T) {
	shop.StartInBothModes(t, func(t *testing.T, s *shop.Shop) {
		sale := s.OpenSale(t)
		token, expired := s.Token("ann", nil), s.Token("ann", jwt.MapClaims{"exp": time.Now().Add(-time.Hour).Unix()})
		ann := s.Visitor().With(shop.Bearer(token))
		home := shop.Address{Recipient: "Recipient " + rand.Text(), Phone: "+86 139 5550 0199", Address: "Street " + rand.Text()}

		code, order := ann.Code(sale).OK(t).Code, ann.Win(t, sale)
		s.Pay(ann.Confirm(order.ID, ann.AddAddress(home).OK(t).ID).OK(t)).OK(t)
		ann.With(shop.Bearer(expired)).Orders(nil).Refused(t, shop.Unauthenticated)
		s.Admin.With(shop.Bearer(token)).Sales(nil).Refused(t, shop.Unauthenticated)
		ann.ReplaceAddress("unknown", home).Refused(t, shop.NotFound)
		ann.AddAddress(shop.Address{Phone: home.Phone, Address: home.Address}).Refused(t, shop.InvalidRequest)
		if s.Mode == shop.Servers {
			s.Node(shop.Orders).Kill()
			failed := ann.With(shop.NoRetry()).AddAddress(home)
			failed.Refused(t, shop.Busy)
			if id := failed.Header.Get("X-Request-Id"); id == "" || !strings.Contains(s.Logs(), id) {
				t.Errorf("the failure is not logged under its request id %q", id)
			}
		}

		logs := s.Logs()
		for what, text := range map[string]string{
			"a token": token[strings.LastIndex(token, "."):], "a refused token": expired[strings.LastIndex(expired, "."):], "an order code": code,
			"a recipient": home.Recipient, "a phone number": home.Phone, "an address": home.Address,
			stack.Secret: s.Settings[stack.Secret], stack.JWTSecret: s.Settings[stack.JWTSecret],
			stack.AdminToken: s.Settings[stack.AdminToken], stack.PaymentSecret: s.Settings[stack.PaymentSecret],
		} {
			if strings.Contains(logs, text) {
				t.Errorf("%s is in the logs", what)
			}
		}
	}, shop.Set("FLASHSALE_LOG_LEVEL", "debug"))
}

func TestServicesShowHealthAndReflectionButServeNoStranger(t *testing.T) {
	t.Parallel()
	s := shop.Shared(t, shop.Servers)
	for role, method := range map[stack.Role]string{
		shop.Activity: "flashsale.v1.ActivityService/ListSales",
		shop.Seckill:  "flashsale.v1.SeckillService/GetFlags",
		shop.Orders:   "flashsale.v1.OrderService/ListOrders",
	} {
		t.Run(string(role), func(t *testing.T) {
			conn, err := grpc.NewClient(s.Node(role).RPCPort.Addr(), grpc.WithTransportCredentials(insecure.NewCredentials()))
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()

			shop.Eventually(t, func() error {
				health, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
				if err != nil {
					return err
				}
				return shop.Want("the health", health.Status, grpc_health_v1.HealthCheckResponse_SERVING)
			})

			service, _, _ := strings.Cut(method, "/")
			if listed := reflectedServices(t, conn); !strings.Contains(listed, service) {
				t.Errorf("reflection lists %s, without %s", listed, service)
			}
			err = conn.Invoke(t.Context(), "/"+method, &emptypb.Empty{}, &emptypb.Empty{})
			shop.Equal(t, "the answer to a call without the secret", status.Code(err), codes.Unauthenticated)
		})
	}
}

func reflectedServices(t *testing.T, conn *grpc.ClientConn) string {
	t.Helper()
	stream, err := grpc_reflection_v1.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := stream.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_ListServices{}}); err != nil {
		t.Fatal(err)
	}
	reply, err := stream.Recv()
	if err != nil {
		t.Fatal(err)
	}
	return reply.GetListServicesResponse().String()
}
