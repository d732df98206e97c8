package embedded

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"

	"caravan/internal/testenv"
)

func TestMain(m *testing.M) {
	Main()
	watchInterval, greetingTimeout = 100*time.Millisecond, 800*time.Millisecond
	if data := os.Getenv(busyCommand); data != "" {
		comeAndGo(data)
	}
	os.Exit(m.Run())
}

func checkPrivate(t *testing.T, s *Service) string {
	t.Helper()
	address, err := s.Address(t.Context())
	testenv.Must(t, err)
	if info, err := os.Stat(s.PasswordFile()); err != nil || info.Mode().Perm() != 0o600 || len(s.Password) < 20 {
		t.Errorf("the password file: %v, %v", info, err)
	}
	// On Linux all of 127/8 is this machine, so a listener on every address would answer here.
	if conn, err := net.DialTimeout("tcp", strings.Replace(address, loopback, "127.0.0.2", 1), time.Second); err == nil {
		conn.Close()
		t.Errorf("%s listens beyond %s", s.name, loopback)
	}
	return address
}

func TestClickHouseOutlastsBadClients(t *testing.T) {
	library, err := FetchEngine(t.Context(), testenv.Cache(t))
	testenv.Must(t, err)
	s, err := ClickHouse(t.Context(), t.TempDir(), library)
	testenv.Must(t, err)
	defer s.Close()
	address := checkPrivate(t, s)
	for auth, want := range map[ch.Auth]string{
		{Username: "default"}:                                    "code: 516",
		{Username: User, Password: "wrong"}:                      "code: 516",
		{Username: User, Password: s.Password, Database: "typo"}: "code: 81",
		{Username: User, Password: s.Password}:                   "<nil>",
	} {
		var raw net.Conn
		conn, err := ch.Open(&ch.Options{Addr: []string{address}, Auth: auth, DialContext: func(ctx context.Context, _ string) (_ net.Conn, err error) {
			raw, err = s.Dial(ctx)
			return raw, err
		}})
		testenv.Must(t, err)
		if got := fmt.Sprint(conn.Exec(t.Context(), "SELECT 1")); !strings.HasPrefix(got, want) {
			t.Errorf("%s on %q: got %s, want %s", auth.Username, auth.Database, got, want)
		}
		_ = raw.(*net.TCPConn).SetLinger(0) // A reset, as from a client that was killed.
		raw.Close()
	}
	time.Sleep(time.Second)
	if after := checkPrivate(t, s); after != address {
		t.Errorf("ClickHouse died, and was started again on %s", after)
	}
}

// plainLogin is SASL PLAIN's one message. franz-go's own mechanism will not send an empty password.
type plainLogin string

func (plainLogin) Name() string { return "PLAIN" }

func (l plainLogin) Authenticate(context.Context, string) (sasl.Session, []byte, error) {
	return l, []byte(l), nil
}

func (plainLogin) Challenge([]byte) (bool, []byte, error) { return true, nil, nil }

func TestBrokerNeedsItsPassword(t *testing.T) {
	s, err := Broker(t.Context(), t.TempDir())
	testenv.Must(t, err)
	defer s.Close()
	address := checkPrivate(t, s)
	right := "\x00" + User + "\x00" + s.Password
	for _, login := range []string{"", "\x00" + User + "\x00wrong", "\x00nobody\x00", right} {
		options := []kgo.Opt{kgo.SeedBrokers(address), kgo.RequestRetries(0)}
		if login != "" {
			options = append(options, kgo.SASL(plainLogin(login)))
		}
		client, err := kgo.NewClient(options...)
		testenv.Must(t, err)
		if _, err := kadm.NewClient(client).ListTopics(t.Context()); (err == nil) != (login == right) {
			t.Errorf("with the login %q: %v", login, err)
		}
		client.Close()
	}
}

func TestFetchChecksTheChecksum(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	testenv.Must(t, w.AddFS(os.DirFS(filepath.Dir(testenv.Write(t, t.TempDir(), libraryName, "engine")))))
	testenv.Must(t, w.Close())
	bin := t.TempDir()
	packed := testenv.Write(t, bin, "packed", testenv.Gzip(t, archive.String()))
	testenv.Must(t, os.Chmod(testenv.Write(t, bin, "npm", "#!/bin/sh\n/bin/cp '"+packed+"' p.tgz && echo p.tgz\n"), 0o755))
	t.Setenv("PATH", bin)

	dir, right := t.TempDir(), release{"p", fmt.Sprintf("%x", sha256.Sum256([]byte("engine")))}
	if _, err := (release{"p", "other"}).fetch(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "not the pinned other") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, libraryName)); err == nil {
		t.Error("the wrong library was kept")
	}
	unpinned, err := release{npmPackage: "p"}.fetch(t.Context(), t.TempDir())
	if content, _ := os.ReadFile(unpinned); err != nil || string(content) != "engine" {
		t.Errorf("with no pinned checksum: %q, %v", content, err)
	}
	for range 2 {
		_, err := right.fetch(t.Context(), dir)
		testenv.Must(t, err)
		t.Setenv("PATH", "") // The second time needs no npm.
	}
}

func FuzzReadHello(f *testing.F) {
	f.Add([]byte("\x00\x01c\x01\x02\x03\x02db\x01u\x01p"))
	f.Fuzz(func(t *testing.T, packet []byte) {
		if h, err := readHello(bufio.NewReader(bytes.NewReader(packet))); err == nil && !bytes.Contains(packet, []byte(h.password)) {
			t.Errorf("%q is not in the packet", h.password)
		}
	})
}
