// Package site serves a store as web pages, behind a token. It only reads, and every state of a page is in its URL.
package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed" // For the layout and the script.
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"caravan/internal/base/digest"
	"caravan/internal/present/page"
	"caravan/internal/services"
)

var (
	//go:embed site.css
	siteCSS string
	//go:embed live.js
	liveJS string
)

const usualAddress = "127.0.0.1:7474"

type site struct {
	*services.Services
	life   context.Context
	token  string
	cache  *cache
	status sync.Mutex // Reading it opens the cluster.
}

// Serve serves until ctx ends. It calls listening with the link, which holds the token unless the settings gave it.
func Serve(ctx context.Context, s *services.Services, listening func(link string)) error {
	listener, err := net.Listen("tcp", cmp.Or(s.UI.Listen, usualAddress))
	if err != nil && s.UI.Listen == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	if err := s.OnlyRead(ctx); err != nil {
		return err
	}
	defer s.KeepFresh(ctx)()
	st := &site{Services: s, life: ctx, cache: newCache(), token: cmp.Or(s.UI.Token, rand.Text())}
	server := &http.Server{Handler: st.guard(st.routes()), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 256 << 10}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	shown := st.token
	if s.UI.Token != "" { // A log is no place for a secret that outlives the command.
		shown = "YOUR_TOKEN"
	}
	listening("http://" + address.String() + "/?token=" + shown)
	go st.prepare(ctx)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (st *site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", st.handle("Findings", remembered(fresh(everything, (*visit).findings))))
	mux.Handle("GET /analyses", st.handle("Analyses", remembered(fresh(everything, (*visit).analyses))))
	mux.Handle("GET /analyses/{kind}", st.handle("Analyses", remembered(fresh(everything, (*visit).analysis))))
	mux.Handle("GET /analyses/{kind}/entities", st.handle("Analyses", remembered(fresh(everything, (*visit).behind))))
	mux.Handle("GET /analyses/{kind}/file", st.handle("Analyses", fresh(everything, (*visit).analysisFile)))
	mux.Handle("GET /entities", st.handle("Entities", remembered((*visit).search)))
	mux.Handle("GET /entity", st.handle("Entities", remembered(fresh(everything, (*visit).entity))))
	mux.Handle("GET /answers", st.handle("Answers", remembered(fresh("prompt_scores", (*visit).answers))))
	mux.Handle("GET /progress", st.handle("Progress", (*visit).progress))
	mux.Handle("GET /sql", st.handle("SQL", (*visit).sql))
	mux.Handle("GET /", st.handle("", func(*visit) (view, error) { return view{}, missing("there is no such page") }))
	for path, file := range map[string][2]string{"/style.css": {"text/css", page.Style + siteCSS}, "/live.js": {"text/javascript", page.Script + liveJS}} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", file[0]+"; charset=utf-8")
			_, _ = io.WriteString(w, file[1])
		})
	}
	return mux
}

// guard takes the token from a link, a cookie or a header. A link's goes into a cookie, so that no later URL has it.
func (st *site) guard(next http.Handler) http.Handler {
	isToken := func(given string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(st.token)) == 1 }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		name, query := "caravan-"+digest.Short(r.Host), r.URL.Query() // A browser shares cookies between a host's ports.
		cookie, _ := r.Cookie(name)
		switch {
		case isToken(query.Get("token")):
			http.SetCookie(w, &http.Cookie{Name: name, Value: st.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			query.Del("token")
			http.Redirect(w, r, string(link("/"+strings.TrimLeft(r.URL.EscapedPath(), "/"), query)), http.StatusSeeOther)
		case cookie != nil && isToken(cookie.Value), isToken(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")):
			next.ServeHTTP(w, r)
		default:
			http.Error(w, "Open the link that `caravan ui` printed: it holds the token.", http.StatusUnauthorized)
		}
	})
}
