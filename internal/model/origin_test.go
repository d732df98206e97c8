package model

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"caravan/internal/testenv"
)

func TestWhichOriginsContradict(t *testing.T) {
	own := func(url, name string) Origin { return Origin{URL: url, Identity: Identity{Root: "r"}, Name: name} }
	echo := Origin{URL: "a", Identity: Identity{Root: "r"}, Name: "gpt", IsAlias: true}
	for _, c := range []struct {
		a, b Origin
		want bool
	}{
		{echo, own("a", "other"), true},
		{echo, own("a", "gpt-2"), true},
		{echo, own("a", "gpt-2024-08-06"), false},
		{echo, own("b", "other"), false},
		{echo, Origin{URL: "b", Name: "other"}, true},
		{own("a", "gpt-2024-08-06"), own("a", "gpt-2024-11-20"), true},
		{own("a", "/x/w.gguf"), own("b", "/y/w.gguf"), false},
		{own("a", "/x/w.gguf"), own("a", "/y/w.gguf"), true},
		{own("a", ""), own("a", "other"), false},
		{own("a", ""), Origin{Identity: Identity{Root: "s"}}, true},
	} {
		if c.a.Contradicts(c.b) != c.want || c.b.Contradicts(c.a) != c.want {
			t.Errorf("%v and %v: want %v", c.a, c.b, c.want)
		}
	}
}

func TestOtherWeightsUnderTheSameNameAreNoticed(t *testing.T) {
	for _, answer := range []string{ // To every route.
		`{"data":[{"id":"m","root":"m","owned_by":"sglang"}],"model_path":"/weights/N"}`,
		`{"data":[{"id":"m","owned_by":"llamacpp","meta":{"n_params":5,"size":N}}]}`,
		`{"data":[{"id":"x:1b"},{"id":"m:latest"}],"models":[{"name":"m:latest","digest":"N"}]}`,
	} {
		var version atomic.Int64
		c := client(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.ReplaceAll(answer, "N", fmt.Sprint(version.Load())))
		})
		_, err := c.Identify(t.Context())
		testenv.Must(t, err)
		testenv.Must(t, c.Confirm(t.Context(), c.bases[0]))
		if version.Add(1); c.Confirm(t.Context(), c.bases[0]) == nil {
			t.Errorf("not noticed: %s", answer)
		}
	}
}
