package corpus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"caravan/internal/testenv"
)

func init() { firstPause = time.Millisecond }

// breaking drops the connection after so many bytes.
type breaking struct {
	http.ResponseWriter
	left int
	sent *atomic.Int64
}

func (b *breaking) Write(p []byte) (int, error) {
	n, err := b.ResponseWriter.Write(p[:min(len(p), b.left)])
	b.sent.Add(int64(n))
	if b.left -= n; n < len(p) {
		b.ResponseWriter.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func TestDownloads(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&text, "line", i)
	}
	content, changed := text.String(), strings.ToUpper(text.String())
	serve := func(w http.ResponseWriter, r *http.Request, etag, content string) {
		if etag != "" {
			w.Header().Set("ETag", etag)
		}
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
	for _, c := range []struct {
		name, wantErr string
		resumes       bool
		handle        func(w *breaking, r *http.Request, call int)
	}{
		{"resumed by range, more often than one may fail in a row", "", true, func(w *breaking, r *http.Request, _ int) {
			w.left = 3000
			serve(w, r, `"1"`, content)
		}},
		{"ranges shorter than asked for", "", true, func(w *breaking, r *http.Request, call int) {
			if from := r.Header.Get("Range"); from == "" {
				w.left = 1000
			} else {
				r.Header.Set("Range", from+fmt.Sprint(call*5000))
			}
			serve(w, r, `"1"`, content)
		}},
		{"started again where there is no validator", "", false, func(w *breaking, r *http.Request, call int) {
			w.left = call * 20000
			serve(w, r, "", content)
		}},
		{"overloaded at first", "", false, func(w *breaking, r *http.Request, call int) {
			if call < 4 {
				w.WriteHeader([]int{503, 429, 500}[call-1])
				return
			}
			serve(w, r, "", content)
		}},
		{"changed half way", "changed on the server", false, func(w *breaking, r *http.Request, call int) {
			if call == 1 {
				w.left = 3000
				serve(w, r, `"1"`, content)
			}
			serve(w, r, `"2"`, changed)
		}},
		{"always cut short", "(8 tries)", false, func(w *breaking, r *http.Request, _ int) {
			w.left = 3000
			serve(w, r, "", content)
		}},
		{"missing", "404: Not Found", false, func(w *breaking, r *http.Request, _ int) { http.NotFound(w, r) }},
	} {
		var calls, sent atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c.handle(&breaking{w, 1 << 30, &sent}, r, int(calls.Add(1)))
		}))
		source, err := HubFromEnvironment(time.Minute).source(server.URL + "/a.txt?signature=secret")
		testenv.Must(t, err)
		got, _, err := readAll(t, source, Options{})
		server.Close()
		switch {
		case strings.Contains(source.Name+fmt.Sprint(err), "secret"):
			t.Errorf("%s: the signature shows in %s or %v", c.name, source.Name, err)
		case c.wantErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantErr)):
			t.Errorf("%s: got %v, want %q", c.name, err, c.wantErr)
		case c.wantErr == "" && (err != nil || got != content):
			t.Errorf("%s: %d bytes of %d, error %v", c.name, len(got), len(content), err)
		case c.resumes && int(sent.Load()) != len(content):
			t.Errorf("%s: %d bytes were sent for %d", c.name, sent.Load(), len(content))
		}
	}
}

func TestPublicCorpora(t *testing.T) {
	const listing, files = "/api/datasets/HuggingFaceFW/fineweb-2/tree/main/data/arb_Arab/train", "data/arb_Arab/train/000_0000"
	var hub *httptest.Server
	hub = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		switch r.URL.RequestURI() {
		case listing:
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?cursor=2>; rel="next"`, hub.URL, listing))
			fmt.Fprintf(w, `[{"type":"file","path":"%s1.parquet","oid":"b","size":9},{"type":"file","path":"x.md"}]`, files)
		case listing + "?cursor=2":
			fmt.Fprintf(w, `[{"type":"file","path":"%s0.parquet","oid":"a","size":9}]`, files)
		case "/datasets/HuggingFaceFW/fineweb-2/resolve/main/" + files + "0.parquet":
			fmt.Fprint(w, testenv.Parquet(t, "from fineweb"))
		case "/datasets/allenai/c4/resolve/1ddc917116b730e1859edef32896ec5c16be51d0/multilingual/c4-ar.tfrecord-00000-of-01024.json.gz":
			fmt.Fprint(w, testenv.Gzip(t, testenv.JSONLines(t, "from mc4")))
		default:
			http.NotFound(w, r)
		}
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	t.Setenv("HF_TOKEN", "token")
	for name, want := range map[string]string{"mc4:ar": "1024 from mc4\n", "fineweb2:arb_Arab": "2 from fineweb\n"} {
		sources, err := Expand(t.Context(), []string{name}, "ar", HubFromEnvironment(time.Minute))
		testenv.Must(t, err)
		text, _, err := readAll(t, sources[0], Options{})
		if got := fmt.Sprint(len(sources), " ", text); got != want || err != nil {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
	if elsewhere, _ := HubFromEnvironment(time.Minute).source(hub.URL + "0/a.txt"); elsewhere.token != "" {
		t.Error("the token would go to another server")
	}
}
