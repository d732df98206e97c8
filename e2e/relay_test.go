package e2e

import (
	"bytes"
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"caravan/internal/testenv"
)

// relay joins each of a listener's clients to a server, for the rest of the test, and returns its address.
// What clients send is first written to the tap.
func (s *site) relay(listener net.Listener, dial func(context.Context) (net.Conn, error), tap io.Writer) string {
	s.Cleanup(func() { listener.Close() })
	join := func(client net.Conn) {
		defer client.Close()
		server, err := dial(s.Context())
		if err != nil {
			return
		}
		go func() {
			defer server.Close()
			_, _ = io.Copy(server, io.TeeReader(client, tap))
		}()
		_, _ = io.Copy(client, server)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go join(client)
		}
	}()
	return listener.Addr().String()
}

// barrier is a tap that holds back a statement until it is lifted.
type barrier struct {
	statement string
	isReached atomic.Bool
	lifted    chan struct{}
}

func (b *barrier) Write(sent []byte) (int, error) {
	if bytes.Contains(sent, []byte(b.statement)) {
		b.isReached.Store(true)
		<-b.lifted
	}
	return len(sent), nil
}

// startUpTo starts a command, and returns when it has sent a statement that ClickHouse will not get until lift is called.
func (s *site) startUpTo(statement string, args ...string) (p *process, lift func()) {
	s.Helper()
	b := &barrier{statement: statement, lifted: make(chan struct{})}
	lift = sync.OnceFunc(func() { close(b.lifted) })
	s.Cleanup(lift)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(s, err)
	database := s.database
	database.Address = s.relay(listener, database.Dial, b)
	relayed := *s
	relayed.useClickHouse(database)
	p = relayed.start(args...)
	s.until("it sends "+statement, func() bool { return b.isReached.Load() || !p.running() })
	if !b.isReached.Load() {
		s.Fatalf("%q ended without sending %s:\n%s", args, statement, &p.errOut)
	}
	return p, lift
}
