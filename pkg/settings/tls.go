package settings

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"
)

// TLS is a node's certificate and the authority that it trusts.
type TLS struct {
	CA, Cert, Key string
}

// Flags declares the settings.
func (t *TLS) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&t.CA, "tls-ca", "", "a PEM `file` of the authorities to trust for MySQL, Redis, RabbitMQ and the other services, in place of the system's")
	flags.StringVar(&t.Cert, "tls-cert", "", "a PEM `file` with this node's certificate, for serving gRPC and for servers that ask clients for one")
	flags.StringVar(&t.Key, "tls-key", "", "a PEM `file` with the key of that certificate")
}

// Config loads the files into a configuration that serves both ends of a connection.
func (t *TLS) Config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CA != "" {
		authorities, err := os.ReadFile(t.CA)
		if err != nil {
			return nil, fmt.Errorf("FLASHSALE_TLS_CA: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, errors.New("FLASHSALE_TLS_CA: the file holds no PEM certificate")
		}
	}
	if t.Cert != "" || t.Key != "" {
		own, err := tls.LoadX509KeyPair(t.Cert, t.Key)
		if err != nil {
			return nil, fmt.Errorf("FLASHSALE_TLS_CERT and FLASHSALE_TLS_KEY: %w", err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}
