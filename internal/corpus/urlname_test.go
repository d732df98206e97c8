package corpus

import (
	"fmt"
	"strings"
	"testing"

	"caravan/internal/base/digest"
	"caravan/internal/testenv"
)

func atHost(t *testing.T, paths ...string) []Source {
	for i := range paths {
		paths[i] = "https://host/" + paths[i]
	}
	sources, err := Expand(t.Context(), paths, "en", Hub{})
	testenv.Must(t, err)
	return sources
}

func TestASignatureIsNoPartOfASourcesName(t *testing.T) {
	for path, want := range map[string]int{ // How many sources it is, as @ changes.
		"a.txt?sig=@": 1, "a.txt?token=@": 1, "get?id=1&access_token=@": 1,
		"a?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=@&X-Amz-Date=@&X-Amz-Expires=@&X-Amz-SignedHeaders=host&X-Amz-Signature=@&x-id=GetObject": 1,
		"a?AWSAccessKeyId=@&Expires=@&Signature=@":                       1,
		"a?X-Goog-Credential=@&X-Goog-Date=@&x-goog-signature=@":         1,
		"a?sp=r&st=@&se=@&spr=https&sv=@&sr=b&skoid=@&skt=@&ske=@&sig=@": 1,
		"a?Policy=@&Signature=@&Key-Pair-Id=@":                           1,

		"a.txt?id=@": 2, "a.txt?id=@&sig=A": 2, "a?versionId=@&X-Amz-Signature=A": 2, "get?token=@": 2, "get?st=@": 2, "get?key=@": 2, "get?@": 2,
	} {
		sources := atHost(t, strings.ReplaceAll(path, "@", "SECRET1"), strings.ReplaceAll(path, "@", "SECRET2"))
		if len(sources) != want || strings.Contains(sources[0].Name, "SECRET") {
			t.Errorf("%s: got %q", path, names(sources))
		}
	}
	if sources := atHost(t, "a?x=1&y=2", "a?y=2&sig=A&x=1"); len(sources) != 1 {
		t.Errorf("got %q", names(sources))
	}
}

func TestAStoredNameThatLacksItsQueryIsNoSource(t *testing.T) {
	ofFormat1 := "https://host/a?" + digest.Short("id=1")
	for _, name := range []string{ofFormat1, atHost(t, "a?id=1")[0].Name} {
		if _, err := Expand(t.Context(), []string{Argument(name)}, "en", Hub{}); !strings.Contains(fmt.Sprint(err), "give the URL with its query") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
