package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"caravan/internal/web"
)

// Identity is what a server says that a model is. A part that it does not state is empty.
type Identity struct{ Root, Revision string }

// Contradicts reports whether two identities cannot be the same model.
func (i Identity) Contradicts(other Identity) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(i.Root, other.Root) || differ(i.Revision, other.Revision)
}

func (i Identity) String() string {
	if i.Revision == "" {
		return i.Root
	}
	return i.Root + " at revision " + i.Revision
}

type listedModel struct {
	ID, Root, Revision string
	OwnedBy            string `json:"owned_by"`
	Kind               string // Only from our server, as are the labels.
	Labels             []string
	Meta               struct {
		Vocabulary int `json:"n_vocab"` // Only from llama-server.
	}
}

// What servers put in "owned_by".
const (
	vllm        = "vllm"
	llamaServer = "llamacpp"
	ourServer   = "caravan"
)

// The kinds of model.
const (
	Causal  = "causal"
	Seq2Seq = "seq2seq"
	Masked  = "masked"
	Tagger  = "tagger"
)

// Kind returns what sort of model this is, once identified. Standard servers have only causal ones.
func (c *Client) Kind() string { return cmp.Or(c.listed.Kind, Causal) }

// IsOurs reports whether the server is modelserver/.
func (c *Client) IsOurs() bool { return c.listed.OwnedBy == ourServer }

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
		one := Identity{cmp.Or(listed.Root, listed.ID), listed.Revision}
		if all.Contradicts(one) {
			return Identity{}, fmt.Errorf("%s serves %s, but %s serves %s", c.bases[0], all, base, one)
		}
		all, c.listed = Identity{cmp.Or(all.Root, one.Root), cmp.Or(all.Revision, one.Revision)}, listed
	}
	return all, nil
}

const listTimeout = 15 * time.Second

func (c *Client) lookUp(ctx context.Context, base string) (listedModel, error) {
	var list struct{ Data []listedModel }
	err := c.web.Retry(ctx, []string{base}, func(string) error {
		listing, cancel := context.WithTimeout(ctx, listTimeout)
		defer cancel()
		err := c.once(listing, base+"/models", nil, &list)
		switch {
		case errors.Is(err, errNotJSON):
			return web.Final(err)
		case err != nil && listing.Err() != nil, err != nil && web.Status(err) == 0 && c.config.Patience == 0:
			return web.Busy(err, nil) // As a proxy does while the server behind it starts.
		}
		return err
	})
	_, exhausted := errors.AsType[*web.Exhausted](err)
	switch status := web.Status(err); {
	case status == http.StatusUnauthorized:
		return listedModel{}, fmt.Errorf("the model server at %s wants a key, or another one (CARAVAN_API_KEY): %w", base, err)
	case exhausted:
		return listedModel{}, fmt.Errorf("the model server at %s fails to list its models, so it is not known which one it has: %w", base, err)
	case errors.Is(err, web.ErrImpatient), err != nil && status == 0 && !errors.Is(err, errNotJSON):
		return listedModel{}, err
	}
	// Some servers have no list, and llama-server answers to any name. Their first answer tells.
	if i := slices.IndexFunc(list.Data, func(m listedModel) bool { return m.ID == c.config.Model }); i >= 0 {
		return list.Data[i], nil
	}
	if len(list.Data) == 1 {
		return list.Data[0], nil
	}
	return listedModel{}, nil
}
