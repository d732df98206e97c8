package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"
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

// ErrUnreachable is the error of a server that may only be starting.
var ErrUnreachable = errors.New("cannot reach the model server")

// Identify checks that every server answers and has the same model, and returns what it is.
func (c *Client) Identify(ctx context.Context) (Identity, error) {
	var all Identity
	for _, s := range c.servers {
		listed, err := c.lookUp(ctx, s.base)
		if err != nil {
			return Identity{}, err
		}
		one := Identity{cmp.Or(listed.Root, listed.ID), listed.Revision}
		if all.Contradicts(one) {
			return Identity{}, fmt.Errorf("%s serves %s, but %s serves %s", c.servers[0].base, all, s.base, one)
		}
		all, c.listed = Identity{cmp.Or(all.Root, one.Root), cmp.Or(all.Revision, one.Revision)}, listed
	}
	return all, nil
}

func (c *Client) lookUp(ctx context.Context, base string) (listedModel, error) {
	var list struct{ Data []listedModel }
	listing, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	err := c.once(listing, base+"/models", nil, &list)
	if op, ok := errors.AsType[*net.OpError](err); (ok && op.Op == "dial") || listing.Err() != nil {
		return listedModel{}, fmt.Errorf("%w at %s: %w", ErrUnreachable, base, err)
	}
	if isTLS(err) {
		return listedModel{}, fmt.Errorf("cannot reach the model server at %s: %w", base, err)
	}
	if status, ok := errors.AsType[*statusError](err); ok && status.status == http.StatusUnauthorized {
		return listedModel{}, fmt.Errorf("the model server at %s wants a key, or another one (CARAVAN_API_KEY): %w", base, err)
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

func isTLS(err error) bool {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return badCertificate || errors.Is(err, http.ErrSchemeMismatch)
}
