// Package server answers the calls of ActivityService.
package server

import (
	"unicode/utf8"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/importer"
	"example.com/flashsale/services/activity/internal/scheduler"
	"example.com/flashsale/services/activity/internal/stock"
	"example.com/flashsale/services/activity/internal/store"
)

// Server is ActivityService. Every field must be set.
type Server struct {
	pb.UnimplementedActivityServiceServer

	Store    *store.Store
	Shop     settings.Shop
	Seckill  pb.SeckillServiceClient
	Gate     *scheduler.Scheduler
	Stock    *stock.Keeper
	Importer *importer.Importer
}

const maxActorBytes = 200

func checkActor(actor string) error { return checkName("actor", actor, maxActorBytes) }

func checkName(field, name string, maxBytes int) error {
	if name == "" || len(name) > maxBytes {
		return problem.Invalid("%s must have 1 to %d bytes", field, maxBytes)
	}
	return nil
}

func checkRemark(field, text string, maxLength int) error {
	if utf8.RuneCountInString(text) > maxLength {
		return problem.Invalid("%s must have at most %d characters", field, maxLength)
	}
	return nil
}
