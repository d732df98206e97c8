package study

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"caravan/internal/base/wait"
	"caravan/internal/services/embedded"
)

// Up keeps the embedded services running until ctx ends, and says how to reach them. With orAny, a port that is taken is no error.
func (s *Study) Up(ctx context.Context, port int, orAny bool) error {
	if err := s.openAll(ctx); err != nil {
		return err
	}
	if len(s.services) == 0 {
		return errors.New("both Kafka and ClickHouse have addresses, so nothing is embedded")
	}
	if engine := s.services["ClickHouse"]; engine != nil {
		address, stop, err := s.serveHTTP(port, orAny)
		if err != nil {
			return err
		}
		defer stop()
		s.printf(directions, address.Port, embedded.Reader, engine.ReaderPasswordFile(), s.ClickHouse.Database)
	}
	shown := map[string]string{}
	for ; ctx.Err() == nil; _ = wait.Sleep(ctx, time.Second) {
		for _, name := range slices.Sorted(maps.Keys(s.services)) {
			address, err := s.services[name].Address(ctx) // Starts it again if it has died.
			if err != nil && ctx.Err() == nil {
				return err
			}
			if err == nil && address != shown[name] {
				shown[name] = address
				s.printf("%s listens on %s; user %s, password in %s\n", name, address, embedded.User, s.services[name].PasswordFile())
				if name == "Kafka" {
					kcat := shellescape.QuoteCommand([]string{"kcat", "-F", s.services[name].KcatFile(), "-b", address, "-L"})
					s.printf("  It takes SASL %s, without TLS. To list its topics:\n  %s\n", embedded.Mechanism, kcat)
				}
			}
		}
	}
	return nil
}

const directions = `Query ClickHouse as the read-only user %[2]s, whose password is in %[3]s
  Browser             http://127.0.0.1:%[1]d/play?user=%[2]s
  clickhouse-connect  get_client(host="127.0.0.1", port=%[1]d, database=%[4]q, username=%[2]q, password=open(%[3]q).read())
  Grafana             the ClickHouse data source, with server 127.0.0.1, port %[1]d, protocol HTTP and database %[4]s

For other caravan commands and native clients, until Ctrl-C:
`

// serveHTTP gives the engine's HTTP interface a port that stays the same, and our database as its default.
func (s *Study) serveHTTP(port int, orAny bool) (address *net.TCPAddr, stop func(), err error) {
	listen := func(port int) (*net.TCPListener, error) {
		return net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	}
	listener, err := listen(port)
	if err != nil && orAny {
		listener, err = listen(0)
	}
	if err != nil {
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
			inner, err := s.store.ListenHTTP(ctx)
			if err != nil {
				return nil, err
			}
			return new(net.Dialer).DialContext(ctx, "tcp", fmt.Sprint("127.0.0.1:", inner))
		}},
	}
	server := &http.Server{Handler: proxy, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // It ends only with Close.
	return listener.Addr().(*net.TCPAddr), func() {
		server.Close()
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if err := s.store.StopHTTP(ctx); err != nil {
			slog.Warn("could not close ClickHouse's HTTP port", "cause", err)
		}
	}, nil
}
