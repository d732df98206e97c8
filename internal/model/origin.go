package model

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Origin is what is known of the model behind a reply.
type Origin struct {
	URL string
	Identity
	Name    string // The reply's "model"; empty if it has none.
	IsAlias bool   // Name is only the request's, or another that the server lists for the model.
}

func (o Origin) String() string {
	switch {
	case o.Name == "" && o.Root == "":
		return "the model at " + o.URL
	case o.Name == "":
		return fmt.Sprintf("%s (at %s)", o.Identity, o.URL)
	case o.Root == "":
		return fmt.Sprintf("%q (at %s)", o.Name, o.URL)
	}
	return fmt.Sprintf("%q (listed as %s, at %s)", o.Name, o.Identity, o.URL)
}

// snapshot is the date that a hosted model adds to the name that it was asked by.
var snapshot = regexp.MustCompile(`-\d{4}(-?\d\d-?\d\d)?$`)

// Contradicts reports whether two replies cannot be from the same model.
func (o Origin) Contradicts(other Origin) bool {
	if other.IsAlias {
		o, other = other, o
	}
	switch {
	case o.Identity.Contradicts(other.Identity):
		return true
	case o.Name == "" || other.Name == "" || strings.EqualFold(o.Name, other.Name) || other.IsAlias:
		return false
	case !o.IsAlias:
		// Two machines may keep one file in different folders.
		return o.URL == other.URL || bare(o.Name) != bare(other.Name)
	}
	// One server may echo the name while another gives the model's own, if both list the same model. One server does not change its ways.
	listedAlike := o.URL != other.URL && o.Root != "" && o.Root == other.Root
	return !listedAlike && bare(o.Name) != snapshot.ReplaceAllString(bare(other.Name), "")
}

// bare is a name without what servers put round it.
func bare(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(strings.ToLower(name)), ":latest"), ".gguf")
}

type originsKey struct{}

// Trace returns a context for the calls, made one after another, that lead to one reply, and the list that gathers their origins.
func Trace(ctx context.Context) (context.Context, *[]Origin) {
	origins := new([]Origin)
	return context.WithValue(ctx, originsKey{}, origins), origins
}

func (c *Client) noteOrigin(ctx context.Context, base, name string) {
	origins, traced := ctx.Value(originsKey{}).(*[]Origin)
	if !traced {
		return
	}
	listed := c.servers[base]
	isName := func(alias string) bool { return alias != "" && bare(alias) == bare(name) }
	origin := Origin{base, listed.identity(), name, isName(c.config.Model) || slices.ContainsFunc(listed.aliases, isName)}
	if !slices.Contains(*origins, origin) {
		*origins = append(*origins, origin)
	}
}

// Confirm returns an error if a server now lists another model than when it was identified. That is all that
// gives away one that echoes the request's name. A server that does not answer is down or loading, so its
// last replies were not a new model's.
func (c *Client) Confirm(ctx context.Context, base string) error {
	before := c.servers[base]
	if !before.canChange {
		return nil
	}
	now, err := c.list(ctx, base)
	if err == nil && before.identity().Contradicts(now.identity()) {
		return fmt.Errorf("the model server at %s had %s, and now has %s", base, before.identity(), now.identity())
	}
	return nil
}
