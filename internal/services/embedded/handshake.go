package embedded

import (
	"bytes"
	"encoding/binary"
	"net"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// mechanismListener makes the broker list its mechanism when it accepts a SASL handshake, as Kafka does.
// kfake lists none, and kafka-python then gives up. A control cannot answer in kfake's place,
// because only kfake's own answer moves the connection on to the login.
type mechanismListener struct{ net.Listener }

func (l mechanismListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &mechanismConn{Conn: conn}, nil
}

type mechanismConn struct {
	net.Conn
	hasShakenHands bool
}

// A response starts with its size and its correlation id.
const sizeBytes, headerBytes = 4, 8

var bareHandshake = new(kmsg.SASLHandshakeResponse).AppendTo(nil)

// Write is given one whole response. Only ApiVersions can come before the handshake, and its list is never empty.
func (c *mechanismConn) Write(response []byte) (int, error) {
	if c.hasShakenHands || len(response) < headerBytes || !bytes.Equal(response[headerBytes:], bareHandshake) {
		return c.Conn.Write(response)
	}
	c.hasShakenHands = true
	handshake := kmsg.SASLHandshakeResponse{SupportedMechanisms: []string{Mechanism}}
	listing := handshake.AppendTo(bytes.Clone(response[:headerBytes]))
	binary.BigEndian.PutUint32(listing, uint32(len(listing)-sizeBytes))
	if _, err := c.Conn.Write(listing); err != nil {
		return 0, err
	}
	return len(response), nil
}
