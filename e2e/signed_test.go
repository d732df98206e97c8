package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

// signing serves "Paris" as often as the signature in force is long, or as the id says.
func signing(t *testing.T, valid *atomic.Value) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch id := r.FormValue("id"); {
		case id != "" && id != "gone":
			fmt.Fprint(w, strings.Repeat("Paris ", len(id)), "!")
		case r.FormValue("sig") == valid.Load():
			fmt.Fprint(w, strings.Repeat("Paris ", len(r.FormValue("sig"))))
		default:
			http.Error(w, "refused "+r.URL.RawQuery, http.StatusForbidden)
		}
	}) + "/a.txt"
}

// retryAsStatusSays runs the first command that it gives.
func (s *site) retryAsStatusSays() *process {
	var command string
	if err := json.Unmarshal([]byte(regexp.MustCompile(`"caravan count .*?"`).FindString(s.run("status", "--json"))), &command); err != nil {
		s.Fatal(err)
	}
	p := s.spawn(nil, "sh", "-c", binary+strings.TrimPrefix(command, "caravan"))
	p.wait()
	return p
}

func TestASignedURLIsOneSource(t *testing.T) {
	s := loaded(t)
	s.cluster()
	var valid atomic.Value
	valid.Store("AAA")
	address := signing(t, &valid)
	s.run(countEnglish(address + "?sig=AAA")...)
	valid.Store("BBBBB")
	s.fails("has not expired", countEnglish(address+"?sig=AAA")...)
	s.retryAsStatusSays()
	s.expect("SELECT source, status FROM manifest", address+" | failed")
	s.run(countEnglish(address + "?sig=BBBBB")...)
	s.expect(paris, "5")

	s.fails("403", countEnglish(address+"?id=1", address+"?id=22", address+"?id=gone")...)
	s.has("the error", s.retryAsStatusSays().errOut.String(), "give the URL with its query")
	s.expect("SELECT status, count() FROM manifest GROUP BY ALL ORDER BY ALL", "counted | 3", "failed | 1")
	s.expect(paris, "8")
	s.expect("SELECT count() FROM source_events WHERE match(source || error, 'AAA|BBB|gone')", "0")
}
