package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"time"

	"caravan/internal/testenv"
)

// identity is a certificate for 127.0.0.1 that is its own authority, and its key, as PEM.
type identity struct{ certificate, key string }

func (s *site) newIdentity() identity {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Must(s, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "127.0.0.1"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testenv.Must(s, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Must(s, err)
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return identity{encode("CERTIFICATE", certificate), encode("PRIVATE KEY", private)}
}

// behindTLS returns an address that speaks TLS, and passes on to a plain one.
func (s *site) behindTLS(plain string, id identity) string {
	pair, err := tls.X509KeyPair([]byte(id.certificate), []byte(id.key))
	testenv.Must(s, err)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}})
	testenv.Must(s, err)
	dial := func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", plain) }
	return s.relay(listener, dial, io.Discard)
}
