package services

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"caravan/internal/base/filelock"
	"caravan/internal/base/wait"
	"caravan/internal/services/embedded"
)

// HTTPAccess is how to query the embedded ClickHouse over HTTP, read-only.
type HTTPAccess struct {
	Port         int    `json:"port"`
	User         string `json:"user"`
	PasswordFile string `json:"password_file"`
	Database     string `json:"database"`
}

// Listener is where an embedded service takes native clients.
type Listener struct {
	Name, Address, User, PasswordFile string
	KcatFile, Mechanism, Documents    string // Only of Kafka. The last is a topic for a corpus.
}

// Up keeps the embedded services running until ctx ends, and reports each address when it is new. With orAny, a port that is taken is no error.
func (s *Services) Up(ctx context.Context, port int, orAny bool, serving func(HTTPAccess), listening func(Listener)) error {
	if err := s.OpenAll(ctx); err != nil {
		return err
	}
	if len(s.embedded) == 0 {
		return errors.New("both Kafka and ClickHouse have addresses, so nothing is embedded")
	}
	if engine := s.embedded["ClickHouse"]; engine != nil {
		address, stop, err := s.serveHTTP(ctx, port, orAny)
		if err != nil {
			return err
		}
		defer stop()
		if !embedded.IsConfined() {
			slog.Warn("this system cannot keep ClickHouse from your files, which needs Linux 5.19 with Landlock: give the read-only user's password to nobody")
		}
		serving(HTTPAccess{address.Port, embedded.Reader, engine.ReaderPasswordFile(), s.ClickHouse.Database})
	}
	defer s.KeepFresh(ctx)()
	shown := map[string]string{}
	for ; ctx.Err() == nil; _ = wait.Sleep(ctx, time.Second) {
		for _, name := range slices.Sorted(maps.Keys(s.embedded)) {
			address, err := s.embedded[name].Address(ctx) // Starts it again if it has died.
			if err != nil && ctx.Err() == nil {
				return err
			}
			if err == nil && address != shown[name] {
				shown[name] = address
				l := Listener{Name: name, Address: address, User: embedded.User, PasswordFile: s.embedded[name].PasswordFile()}
				if name == "Kafka" {
					l.KcatFile, l.Mechanism, l.Documents = s.embedded[name].KcatFile(), embedded.Mechanism, s.Cluster.Documents().Name
					if _, err := s.Cluster.Ensure(ctx, s.Cluster.Documents()); err != nil && ctx.Err() == nil {
						return err
					}
				}
				listening(l)
			}
		}
	}
	return nil
}

// serveHTTP gives the engine's HTTP interface a port that stays the same, and our database as its default.
func (s *Services) serveHTTP(ctx context.Context, port int, orAny bool) (address *net.TCPAddr, stop func(), err error) {
	// Several commands may serve one store, as two notebooks do. The last to go closes the engine's port.
	lockFile := filepath.Join(s.Data, "http.lock")
	serving, err := filelock.Wait(ctx, lockFile, filelock.Shared)
	if err != nil {
		return nil, nil, err
	}
	listen := func(port int) (*net.TCPListener, error) {
		return net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	}
	listener, err := listen(port)
	if err != nil && orAny {
		listener, err = listen(0)
	}
	if err != nil {
		serving.Close()
		return nil, nil, fmt.Errorf("--port: %w", err)
	}
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: "embedded"})
			if query := r.Out.URL.Query(); r.Out.URL.Path == "/" && (r.Out.Method == http.MethodPost || query.Has("query")) &&
				!query.Has("database") && r.Out.Header.Get("X-ClickHouse-Database") == "" {
				query.Set("database", s.ClickHouse.Database)
				r.Out.URL.RawQuery = query.Encode()
			}
		},
		// The engine's port is opened on first use, and again if the engine has been restarted.
		Transport: &http.Transport{IdleConnTimeout: 2 * time.Second, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			inner, err := s.Store.ListenHTTP(ctx)
			if err != nil {
				return nil, err
			}
			return new(net.Dialer).DialContext(ctx, "tcp", fmt.Sprint("127.0.0.1:", inner))
		}},
	}
	server := &http.Server{Handler: withWholeBody(proxy), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // It ends only with Close.
	return listener.Addr().(*net.TCPAddr), func() {
		server.Close()
		serving.Close()
		alone, _ := filelock.Try(lockFile, filelock.Exclusive)
		if alone == nil {
			return
		}
		defer alone.Close()
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if err := s.Store.StopHTTP(ctx); err != nil {
			slog.Warn("could not close ClickHouse's HTTP port", "cause", err)
		}
	}, nil
}

// largestRequest leaves room for the tables that a client may send with a query.
const largestRequest = 256 << 20

// withWholeBody reads a request to its end before it is passed on. Go's server closes the body once the response begins,
// and a proxy that had not yet seen the body's end would then cut that response short.
func withWholeBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestRequest))
		if err != nil {
			http.Error(w, fmt.Sprintf("a request may have %d MiB: %v", largestRequest>>20, err), http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	})
}
