package e2e

import (
	"bytes"
	"errors"
	"io"
	"net"
	"sync"

	"github.com/ClickHouse/ch-go/proto"
	driver "github.com/ClickHouse/clickhouse-go/v2/lib/proto"

	"caravan/internal/testenv"
)

// recorder stands between a site's commands and its ClickHouse, and keeps what they send.
type recorder struct {
	*site
	address string

	mu         sync.Mutex
	statements []statement
	clients    []net.Conn
}

// statement is a query. An INSERT whose rows follow it is kept once without them, and once with each block of them.
type statement struct {
	proto.Query
	rows []byte // In the format Native.
}

func (s *site) recordStatements() *recorder {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(s, err)
	s.Cleanup(func() { listener.Close() })
	r := &recorder{site: s, address: listener.Addr().String()}
	s.setenv("CARAVAN_CLICKHOUSE_ADDRESS="+r.address, "CARAVAN_CLICKHOUSE_USER="+s.database.User, "CARAVAN_CLICKHOUSE_PASSWORD="+s.database.Password)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.serve(client)
		}
	}()
	return r
}

func (r *recorder) serve(client net.Conn) {
	defer client.Close()
	server, err := r.database.Dial(r.Context())
	if err != nil {
		return
	}
	defer server.Close()
	r.mu.Lock()
	r.clients = append(r.clients, client)
	r.mu.Unlock()
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, server)
	}()

	// A packet is passed on only when it has been kept, so that no statement is kept after one that waited for it.
	var unsent bytes.Buffer
	c := conversation{recorder: r, reader: proto.NewReader(io.TeeReader(client, &unsent))}
	for {
		kind, err := c.reader.ReadByte()
		if err != nil {
			return
		}
		if err := c.readPacket(kind); err != nil {
			r.Errorf("a packet of the kind %d, after %.100q: %v", kind, c.query.Body, err)
			return
		}
		if _, err := unsent.WriteTo(server); err != nil {
			return
		}
	}
}

// conversation is one client's side of the native protocol.
type conversation struct {
	*recorder
	reader     *proto.Reader
	hasGreeted bool
	query      proto.Query // The latest.
}

func (c *conversation) readPacket(kind byte) error {
	const revision = driver.DBMS_TCP_PROTOCOL_VERSION
	switch kind {
	case driver.ClientHello:
		if c.hasGreeted {
			return nil // This zero is the empty quota key with which a greeting ends.
		}
		c.hasGreeted = true
		return new(proto.ClientHello).Decode(c.reader)
	case driver.ClientQuery:
		c.query = proto.Query{}
		if err := c.query.DecodeAware(c.reader, revision); err != nil {
			return err
		}
		c.keep(statement{Query: c.query})
	case driver.ClientData:
		if _, err := c.reader.Str(); err != nil { // The name of a table, which is empty.
			return err
		}
		block, native := driver.NewBlock(), new(proto.Buffer)
		if err := block.Decode(c.reader, revision); err != nil || block.Rows() == 0 {
			return err
		}
		if err := block.Encode(native, 0); err != nil {
			return err
		}
		c.keep(statement{c.query, native.Buf})
	case driver.ClientPing, driver.ClientCancel:
	default:
		return errors.New("no such kind is known")
	}
	return nil
}

func (r *recorder) keep(s statement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.statements = append(r.statements, s)
}

// take returns the statements that were sent since it was last called.
func (r *recorder) take() (statements []statement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	statements, r.statements = r.statements, nil
	return statements
}

// hangUp ends every connection so far, and goes on taking new ones.
func (r *recorder) hangUp() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, client := range r.clients {
		client.Close()
	}
}
