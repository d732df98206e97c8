package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"syscall"
	"time"

	"caravan/internal/base/web"
)

// Identity is what a server says that a model is. A part that it does not state is empty.
type Identity struct {
	Root      string `json:"root,omitempty"`
	Revision  string `json:"revision,omitempty"`
	Precision string `json:"precision,omitempty"`
}

// Contradicts reports whether two identities cannot be the same model.
func (i Identity) Contradicts(other Identity) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(i.Root, other.Root) || differ(i.Revision, other.Revision) || differ(i.Precision, other.Precision)
}

func (i Identity) String() string {
	text := i.Root
	if i.Revision != "" {
		text += " at revision " + i.Revision
	}
	if i.Precision != "" {
		text += " in " + i.Precision
	}
	return text
}

type listedModel struct {
	ID, Root, Revision string
	OwnedBy            string `json:"owned_by"`

	// Only from our server.
	Kind       string
	Precision  string
	Libraries  string
	Labels     []string
	NoTemplate bool `json:"lacks_chat_template"`
	Sentinels  bool `json:"has_sentinels"`
	BOS        *int `json:"bos_token_id"` // What a causal model takes for the start of a text.

	// Only from llama-server.
	Meta struct {
		Vocabulary int   `json:"n_vocab"`
		Parameters int64 `json:"n_params"`
		Size       int64
	}

	// Only from OpenRouter.
	CanonicalSlug string `json:"canonical_slug"`

	routing   map[string]any // Added to each request for text, to keep it with one provider.
	aliases   []string       // Every name that the server has for it.
	canChange bool           // The list says more than a name that we chose from it.
}

func (m listedModel) identity() Identity {
	return Identity{cmp.Or(m.Root, m.ID), m.Revision, m.Precision}
}

// The kinds of model.
const (
	Causal    = "causal"
	Seq2Seq   = "seq2seq"
	Masked    = "masked"
	Tagger    = "tagger"
	Extractor = "extractor"
)

// Kinds lists them.
var Kinds = []string{Causal, Masked, Seq2Seq, Tagger, Extractor}

// Kind returns what sort of model this is, once identified. Standard servers have only causal ones.
func (c *Client) Kind() string { return cmp.Or(c.listed.Kind, Causal) }

// IsOurs reports whether the server is modelserver/.
func (c *Client) IsOurs() bool { return c.listed.OwnedBy == ourServer }

// Libraries returns those that our server runs the model with, and their versions.
func (c *Client) Libraries() string { return c.listed.Libraries }

// CanChat is false for a base model on our server. Other servers do not say.
func (c *Client) CanChat() bool { return !c.listed.NoTemplate }

// HasSentinels reports whether the model was trained to restore a span that a sentinel stands for, as T5 was.
func (c *Client) HasSentinels() bool { return c.listed.Sentinels }

// Labels returns those of a token classifier, without B- or I-.
func (c *Client) Labels() []string { return c.listed.Labels }

// Identify checks that every server answers and has the same model, and returns what it is.
func (c *Client) Identify(ctx context.Context) (Identity, error) {
	var all Identity
	for _, base := range c.bases {
		listed, err := c.lookUp(ctx, base)
		if err != nil {
			return Identity{}, err
		}
		one := listed.identity()
		if all.Contradicts(one) {
			return Identity{}, fmt.Errorf("%s serves %s, but %s serves %s", c.bases[0], all, base, one)
		}
		all, c.listed = Identity{cmp.Or(all.Root, one.Root), cmp.Or(all.Revision, one.Revision), cmp.Or(all.Precision, one.Precision)}, listed
		c.servers[base] = listed
	}
	return all, nil
}

// lookUp waits for a server's list. One that has none gives an empty entry.
func (c *Client) lookUp(ctx context.Context, base string) (listed listedModel, err error) {
	err = c.web.Retry(ctx, []string{base}, func(string) (err error) {
		listed, err = c.list(ctx, base)
		switch {
		case errors.Is(err, errNotJSON):
			return web.Final(err)
		case errors.Is(err, context.DeadlineExceeded), errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
			return web.Busy(err, nil) // As a container's port does while the server behind it starts.
		}
		return err
	})
	_, exhausted := errors.AsType[*web.Exhausted](err)
	switch status := web.Status(err); {
	case errors.Is(err, errNoProvider):
		return listed, err
	case status == http.StatusUnauthorized && !c.takesKey(ctx, base):
		return listed, fmt.Errorf("the model server at %s wants a key, or another one (CARAVAN_API_KEY): %w", base, err)
	case exhausted:
		return listed, fmt.Errorf("the model server at %s fails to list its models, so it is not known which one it has: %w", base, err)
	case errors.Is(err, web.ErrImpatient), status == 0 && !errors.Is(err, errNotJSON):
		return listed, err
	}
	return listed, nil
}

var errNoProvider = errors.New("cannot choose one of OpenRouter's providers for")

// takesKey reports whether a server accepts the key for a chat, though not for its list. Anthropic's list is
// part of its own API, which can want the key in another header than its OpenAI-style routes do.
func (c *Client) takesKey(ctx context.Context, base string) bool {
	if c.config.Key == "" {
		return false
	}
	body := map[string]any{"model": c.config.Model, "messages": userSays(testPrompt), "max_tokens": 1}
	err := c.once(ctx, base+chatRoute, body)
	return web.Status(err) != http.StatusUnauthorized
}

const listTimeout = 15 * time.Second

// list asks once for a server's entry for the model.
func (c *Client) list(ctx context.Context, base string) (listedModel, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var list struct{ Data []listedModel }
	if err := c.once(ctx, base+"/models", nil, &list); err != nil {
		return listedModel{}, err
	}
	if len(list.Data) > 0 && list.Data[0].CanonicalSlug != "" {
		return c.bindToProvider(ctx, base)
	}
	i := slices.IndexFunc(list.Data, func(m listedModel) bool { return m.ID == c.config.Model || m.ID == c.config.Model+":latest" })
	if len(list.Data) == 1 { // llama-server and SGLang answer to any name.
		i = 0
	}
	if i < 0 {
		return listedModel{}, nil
	}
	m := list.Data[i]
	for _, other := range list.Data {
		if other.identity() == m.identity() {
			m.aliases = append(m.aliases, other.ID, other.Root)
		}
	}
	c.lookCloser(ctx, base, &m)
	m.canChange = len(list.Data) == 1 || m.Root != "" || m.Revision != ""
	return m, nil
}
