package embedded

import (
	"bufio"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// gate stands in front of the engine's native port. `clickhouse local` aborts on
// any exception that escapes a connection: a wrong password, an unknown database,
// or the reset from a client that was killed. The gate lets none of those through.
type gate struct {
	engine    string
	password  string
	sometimes *rate.Sometimes
}

// ClickHouse's codes for the errors that the gate answers with.
const (
	unknownDatabase      = 81
	authenticationFailed = 516
)

func (g gate) serve(listener net.Listener) {
	for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
		go g.admit(client)
	}
}

func (g gate) admit(client net.Conn) {
	defer client.Close()
	_ = client.SetReadDeadline(time.Now().Add(10 * time.Second))
	var greeting strings.Builder
	h, err := readHello(bufio.NewReader(io.TeeReader(client, &greeting)))
	switch {
	case err != nil:
		return
	case !g.knows(h):
		refuse(client, authenticationFailed, "Authentication failed: the user or the password is wrong")
		return
	case !databaseExists(h.database):
		refuse(client, unknownDatabase, fmt.Sprintf("Database %s does not exist", h.database))
		return
	}
	_ = client.SetReadDeadline(time.Time{})
	engine, err := net.Dial("tcp", g.engine)
	if err != nil {
		g.sometimes.Do(func() { note(os.Stderr, "the engine takes no connection: "+err.Error()) })
		return
	}
	defer engine.Close()
	go func() {
		relay(engine, io.MultiReader(strings.NewReader(greeting.String()), client))
		_ = engine.(*net.TCPConn).CloseWrite() // The engine cancels the query, if any, and hangs up.
	}()
	relay(client, engine)
	client.Close()
	_, _ = io.Copy(io.Discard, engine) // Closing with anything unread would send a reset.
}

// relay hides the sockets from io.Copy, which would splice them through a pipe: four more open files for each connection.
func relay(to io.Writer, from io.Reader) {
	_, _ = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 256<<10))
}

func (g gate) knows(h hello) bool {
	password, ok := map[string]string{User: g.password, Reader: ReaderPassword(g.password)}[h.user]
	return ok && subtle.ConstantTimeCompare([]byte(h.password), []byte(password)) == 1
}

// hello is the first packet of the native protocol.
type hello struct{ database, user, password string }

func (h hello) packet() []byte {
	const major, minor, protocol = 25, 8, 54451 // A protocol from before clients had to follow a hello with more.
	packet := appendText([]byte{0}, "caravan")
	packet = binary.AppendUvarint(append(packet, major, minor), protocol)
	return appendText(packet, h.database, h.user, h.password)
}

func appendText(packet []byte, fields ...string) []byte {
	for _, field := range fields {
		packet = append(binary.AppendUvarint(packet, uint64(len(field))), field...)
	}
	return packet
}

func readHello(in *bufio.Reader) (hello, error) {
	var err error
	number := func() (n uint64) {
		if err == nil {
			n, err = binary.ReadUvarint(in)
		}
		return n
	}
	text := func() string {
		n := number()
		if err == nil && n > 1024 {
			err = errors.New("too long for a hello")
		}
		if err != nil {
			return ""
		}
		field := make([]byte, n)
		_, err = io.ReadFull(in, field)
		return string(field)
	}
	if number() != 0 {
		return hello{}, errors.New("not a hello")
	}
	_, _, _, _ = text(), number(), number(), number() // The client's name, version and protocol.
	h := hello{text(), text(), text()}
	return h, err
}

func refuse(client net.Conn, code uint32, message string) {
	const exceptionPacket = 2
	packet := binary.LittleEndian.AppendUint32([]byte{exceptionPacket}, code)
	_, _ = client.Write(append(appendText(packet, "DB::Exception", message, ""), 0))
}

// databaseExists looks for a database's definition, under the file name that ClickHouse gives it.
func databaseExists(name string) bool {
	if name == "" || name == "default" || name == "system" {
		return true
	}
	var file []byte
	for _, b := range []byte(name) {
		if lower := b | 0x20; b == '_' || (b >= '0' && b <= '9') || (lower >= 'a' && lower <= 'z') {
			file = append(file, b)
		} else {
			file = fmt.Appendf(file, "%%%02X", b)
		}
	}
	_, err := os.Stat(filepath.Join(engineFolder, "metadata", string(file)+".sql"))
	return err == nil
}
