package shopper_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"

	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/limit"
	"example.com/flashsale/services/gateway/internal/login"
	"example.com/flashsale/services/gateway/internal/shopper"
)

// soldOut plays the services around one sold-out sale. A call beyond these panics.
type soldOut struct {
	pb.ActivityServiceClient
	pb.SeckillServiceClient
}

func (soldOut) GetCatalogue(_ context.Context, in *pb.GetCatalogueRequest, _ ...grpc.CallOption) (*pb.GetCatalogueResponse, error) {
	sales := []*pb.Sale{{Id: "s", Published: true, Currency: "CNY", EndsAtMs: time.Now().Add(time.Hour).UnixMilli()}}
	return &pb.GetCatalogueResponse{Sales: sales[in.AfterRevision:], Revision: 1}, nil
}

func (soldOut) GetFlags(context.Context, *pb.GetFlagsRequest, ...grpc.CallOption) (*pb.GetFlagsResponse, error) {
	return &pb.GetFlagsResponse{Flags: []*pb.Flag{{Loaded: true}}}, nil
}

func (soldOut) WatchFlags(context.Context, *pb.WatchFlagsRequest, ...grpc.CallOption) (pb.SeckillService_WatchFlagsClient, error) {
	return nil, io.ErrClosedPipe
}

// sink is a ResponseWriter that allocates nothing itself.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header            { return s.header }
func (s *sink) WriteHeader(status int)         { s.status = status }
func (s *sink) Write(body []byte) (int, error) { return len(body), nil }

func TestAnswersFromMemoryCallNoServiceAndBarelyAllocate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, secret := slog.New(slog.DiscardHandler), settings.Secret{Current: "secret"}
		sales := catalogue.New(catalogue.Deps{Activity: soldOut{}, Seckill: soldOut{}, Log: log})
		var running sync.WaitGroup
		running.Go(func() { sales.Run(t.Context()) })
		t.Cleanup(running.Wait)
		mux := http.NewServeMux()
		api := shopper.New(shopper.Deps{
			Catalogue: sales, Logins: login.New(login.Config{}, secret), Limits: limit.Config{Rate: 1000},
			Seckill: soldOut{}, Metrics: prometheus.NewRegistry(), Log: log,
		})
		defer api.Close()
		api.Mount(mux)
		claims := jwt.MapClaims{"sub": "a shopper", "exp": time.Now().Add(time.Hour).Unix()}
		token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret.Current))
		if err != nil {
			t.Fatal(err)
		}

		// The mux allocates for the path's wildcard, and a login for the shopper's id.
		for _, c := range []struct {
			method, path        string
			status, allocations int
		}{{http.MethodGet, "/v1/sales/s", http.StatusOK, 1}, {http.MethodPost, "/v1/sales/s/entry", http.StatusConflict, 2}} {
			request, reply := httptest.NewRequest(c.method, c.path, nil), &sink{header: http.Header{}}
			request.Header.Set("Authorization", "Bearer "+token)
			got := int(testing.AllocsPerRun(500, func() { mux.ServeHTTP(reply, request) }))
			if reply.status != c.status || got > c.allocations {
				t.Errorf("%s answers %d with %d allocations, want %d with %d", c.path, reply.status, got, c.status, c.allocations)
			}
		}
	})
}
