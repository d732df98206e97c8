package services

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestARequestCanBeReadAfterItsResponseHasBegun(t *testing.T) {
	server := httptest.NewServer(withWholeBody(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		_, _ = io.Copy(w, r.Body)
	})))
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, strings.NewReader("SELECT 1"))
	testenv.Must(t, err)
	response, err := server.Client().Do(request)
	testenv.Must(t, err)
	defer response.Body.Close()
	if echoed, err := io.ReadAll(response.Body); string(echoed) != "SELECT 1" || err != nil {
		t.Errorf("got %q, %v", echoed, err)
	}
}
