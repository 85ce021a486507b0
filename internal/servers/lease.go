package servers

import (
	"context"
	"time"
)

const dropLimit = time.Minute

// Namespaces is a server that keeps many users' data apart: Databases or VHosts.
type Namespaces interface {
	Create(ctx context.Context) (string, error)
	Drop(ctx context.Context, name string) error
}

// Lease creates a namespace. Its release drops it, also after ctx has ended.
func Lease(ctx context.Context, server Namespaces) (name string, release func() error, err error) {
	if name, err = server.Create(ctx); err != nil {
		return "", nil, err
	}
	return name, func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dropLimit)
		defer cancel()
		return server.Drop(ctx, name)
	}, nil
}
