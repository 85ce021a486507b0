package proc

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strconv"
)

// Loopback is the only interface that anything started here listens on.
const Loopback = "127.0.0.1"

// The range lies below the ports that systems give to outgoing connections, so a port is still
// free when its server comes back after a kill.
const (
	firstPort = 10_000
	portCount = 15_000
	portTries = 1_000
)

// Port is a TCP port on loopback.
type Port int

func (p Port) String() string { return strconv.Itoa(int(p)) }

// Addr is the port's host:port address.
func (p Port) Addr() string { return net.JoinHostPort(Loopback, p.String()) }

// Accepting returns nil if something listens on the port.
func (p Port) Accepting(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.Addr())
	if err != nil {
		return err
	}
	return conn.Close()
}

// Ports reserves free ports against every other user of this package, in any process. It does so
// by holding the UDP port of the same number, which the kernel frees if the holder dies.
// The zero value is ready for use by one goroutine.
type Ports struct{ claims []io.Closer }

// Reserve sets each of ports to a free port.
func (r *Ports) Reserve(ports ...*Port) error {
	for _, port := range ports {
		var err error
		for range portTries {
			*port = Port(firstPort + rand.IntN(portCount))
			if err = r.claim(*port); err == nil {
				break
			}
		}
		if err != nil {
			return fmt.Errorf("find a free port: %w", err)
		}
	}
	return nil
}

func (r *Ports) claim(port Port) error {
	claim, err := net.ListenPacket("udp", port.Addr())
	if err != nil {
		return err
	}
	r.claims = append(r.claims, claim)
	listener, err := net.Listen("tcp", port.Addr())
	if err != nil {
		return err
	}
	return listener.Close()
}

// Release gives up every reservation.
func (r *Ports) Release() {
	for _, claim := range r.claims {
		_ = claim.Close() // nothing was written, so nothing can be lost
	}
	r.claims = nil
}
