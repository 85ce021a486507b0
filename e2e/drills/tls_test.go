package drills

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"database/sql"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/proc"
	"example.com/flashsale/internal/servers/servertest"
	"example.com/flashsale/pkg/settings"
)

// issue makes an authority, and a certificate from it for both ends of a connection on loopback.
func issue(t *testing.T) settings.TLS {
	t.Helper()
	dir := t.TempDir()
	write := func(name, kind string, der []byte, err error) string {
		must(t, err)
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	draft := func(name string) (*x509.Certificate, *ecdsa.PrivateKey) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		must(t, err)
		return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}, key
	}
	authority, authorityKey := draft("drill authority")
	authority.IsCA, authority.BasicConstraintsValid, authority.KeyUsage = true, true, x509.KeyUsageCertSign
	node, nodeKey := draft("drill node")
	node.IPAddresses, node.KeyUsage = []net.IP{net.ParseIP(proc.Loopback)}, x509.KeyUsageDigitalSignature
	node.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}

	var files settings.TLS
	der, err := x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)
	files.CA = write("ca.pem", "CERTIFICATE", der, err)
	der, err = x509.CreateCertificate(rand.Reader, node, authority, nodeKey.Public(), authorityKey)
	files.Cert = write("cert.pem", "CERTIFICATE", der, err)
	der, err = x509.MarshalPKCS8PrivateKey(nodeKey)
	files.Key = write("key.pem", "PRIVATE KEY", der, err)
	return files
}

// secureServers starts the three servers, and gives addresses at which each demands a client's certificate.
func secureServers(t *testing.T, files settings.TLS) []shop.Option {
	t.Helper()
	var ports proc.Ports
	t.Cleanup(ports.Release)
	var redisPort, brokerPort proc.Port
	must(t, ports.Reserve(&redisPort, &brokerPort))

	servertest.RedisServer(t, "tls-port "+redisPort.String(), "tls-ca-cert-file "+files.CA, "tls-cert-file "+files.Cert, "tls-key-file "+files.Key)
	servertest.Own(t, func(ctx context.Context) (*servers.RabbitMQ, error) {
		return servers.StartRabbitMQWith(ctx, "listeners.ssl.1 = "+brokerPort.Addr(),
			"ssl_options.cacertfile = "+files.CA, "ssl_options.certfile = "+files.Cert, "ssl_options.keyfile = "+files.Key,
			"ssl_options.verify = verify_peer", "ssl_options.fail_if_no_peer_cert = true")
	})

	mySQL := servertest.Own(t, servers.StartMySQL)
	must(t, mySQL.Stop())
	mySQL.Args = append(mySQL.Args, "--ssl-ca="+files.CA, "--ssl-cert="+files.Cert, "--ssl-key="+files.Key)
	must(t, mySQL.Start(t.Context()))
	db, err := sql.Open("mysql", mySQL.Databases().DSN(""))
	must(t, err)
	defer db.Close()
	for _, statement := range []string{"CREATE DATABASE shop", "CREATE USER shop@localhost REQUIRE X509", "GRANT ALL ON shop.* TO shop@localhost"} {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return []shop.Option{
		shop.Set(stack.RedisURL, "rediss://"+redisPort.Addr()),
		shop.Set(stack.AMQPURL, "amqps://guest:guest@"+brokerPort.Addr()+"/"),
		shop.Set(stack.MySQLDSN, "shop@tcp("+mySQL.Port.Addr()+")/shop?tls=true"),
	}
}

func TestTLSOnEveryWire(t *testing.T) {
	t.Parallel()
	const trusted = "FLASHSALE_TLS_CA"
	files := issue(t)
	s := shop.Start(t, shop.Servers, append(secureServers(t, files), shop.Nodes(shop.Orders, 2), shop.Set("FLASHSALE_RPC_TLS", "true"),
		shop.Set(trusted, files.CA), shop.Set("FLASHSALE_TLS_CERT", files.Cert), shop.Set("FLASHSALE_TLS_KEY", files.Key))...)
	underLoad(t, s).finish(t)

	trust, err := files.Config()
	must(t, err)
	trust.NextProtos = []string{"h2"}
	for _, role := range []stack.Role{shop.Activity, shop.Seckill, shop.Orders} {
		conn, err := tls.Dial("tcp", s.Node(role).RPCPort.Addr(), trust)
		must(t, err)
		must(t, conn.Close())
	}

	// A node that trusts another authority refuses each of them.
	stranger := stack.Settings{trusted: issue(t).CA}
	for _, wire := range []struct {
		role  stack.Role
		peers []string
	}{
		{shop.Gateway, []string{"authentication handshake"}},
		{shop.Seckill, []string{"RabbitMQ", "redis"}},
		{shop.Activity, []string{"mysql"}},
	} {
		node := s.Node(wire.role)
		node.Kill()
		node.Configure(stranger)
		must(t, node.Launch())
		for _, peer := range wire.peers {
			shop.Eventually(t, func() error {
				_, unready := node.Ops(t.Context(), "/readyz")
				if unready == nil {
					t.Fatalf("%s is ready without trusting %s", node.Name, peer)
				}
				for line := range strings.Lines(node.Log() + unready.Error()) {
					if mentions(line, peer, "unknown authority") == nil {
						return nil
					}
				}
				return unready
			})
		}
	}
}
