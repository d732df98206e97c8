package e2e

import (
	"bytes"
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
	mu      sync.Mutex
	turns   []*bytes.Buffer // Each is what a client said before the server answered.
	clients []net.Conn
}

func (s *site) recordStatements() *recorder {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(s, err)
	s.Cleanup(func() { listener.Close() })
	s.setenv("CARAVAN_CLICKHOUSE_ADDRESS=" + listener.Addr().String())
	r := &recorder{site: s}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := s.database.Dial(s.Context())
			if err != nil {
				client.Close()
				continue
			}
			r.mu.Lock()
			r.clients = append(r.clients, client)
			r.mu.Unlock()
			c := &conversation{recorder: r, Conn: server}
			go func() { _, _ = io.Copy(c, client); server.Close() }()
			go func() { _, _ = io.Copy(client, c); client.Close() }()
		}
	}()
	return r
}

// hangUp ends every connection so far, and goes on taking new ones.
func (r *recorder) hangUp() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, client := range r.clients {
		client.Close()
	}
}

// conversation is a connection to the server.
type conversation struct {
	net.Conn
	recorder *recorder
	turn     *bytes.Buffer
}

func (c *conversation) Write(said []byte) (int, error) {
	c.recorder.mu.Lock()
	if c.turn == nil {
		c.turn = new(bytes.Buffer)
		c.recorder.turns = append(c.recorder.turns, c.turn)
	}
	c.turn.Write(said)
	c.recorder.mu.Unlock()
	return c.Conn.Write(said)
}

func (c *conversation) Read(answer []byte) (int, error) {
	n, err := c.Conn.Read(answer)
	c.recorder.mu.Lock()
	defer c.recorder.mu.Unlock()
	c.turn = nil
	return n, err
}

// take returns the statements that were sent since it was last called.
func (r *recorder) take() (statements []proto.Query) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, turn := range r.turns {
		if bytes.HasPrefix(turn.Bytes(), []byte{0, driver.ClientQuery}) {
			turn.Next(1) // The end of a greeting, which gets no answer.
		}
		if packet, _ := turn.ReadByte(); packet == driver.ClientQuery {
			var statement proto.Query
			testenv.Must(r, statement.DecodeAware(proto.NewReader(turn), driver.DBMS_TCP_PROTOCOL_VERSION))
			statements = append(statements, statement)
		}
	}
	r.turns = nil
	return statements
}
