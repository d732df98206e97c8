package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/base/web"
)

// OpenRouter spreads a model's requests over several providers, which run it at different precisions.
// A name must stand for one model, so all its requests are sent to one of those endpoints.

// endpoint is one provider's deployment of a model.
type endpoint struct {
	Tag          string // Such as deepinfra/turbo.
	Provider     string `json:"provider_name"`
	Quantization string
	Status       int // Below 0 if it is degraded or down.
}

// quantizations is those that OpenRouter names, from the least exact.
var quantizations = []string{"int4", "fp4", "mxfp4", "nvfp4", "fp6", "int8", "fp8", "mxfp8", "fp16", "bf16", "fp32"}

// exactness is -1 for a provider that does not state its quantization.
func (e endpoint) exactness() int { return slices.Index(quantizations, e.Quantization) }

// revision is how a name's binding records the endpoint.
func (e endpoint) revision() string {
	if e.exactness() < 0 {
		return "provider " + e.Tag
	}
	return "provider " + e.Tag + ", " + e.Quantization
}

// isAmong reports whether a list names the endpoint or its provider.
func (e endpoint) isAmong(names []string) bool {
	slug, _, _ := strings.Cut(e.Tag, "/")
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(name, e.Tag) || strings.EqualFold(name, slug) || strings.EqualFold(name, e.Provider)
	})
}

// preferences is the part of a request's "provider" that says which endpoints may serve it.
type preferences struct{ Order, Only, Ignore, Quantizations []string }

func (p preferences) rulesOut(e endpoint) bool {
	return e.isAmong(p.Ignore) ||
		(len(p.Order) > 0 && !e.isAmong(p.Order)) ||
		(len(p.Only) > 0 && !e.isAmong(p.Only)) ||
		(len(p.Quantizations) > 0 && !slices.Contains(p.Quantizations, cmp.Or(e.Quantization, "unknown")))
}

func (p preferences) place(e endpoint) int {
	return slices.IndexFunc(p.Order, func(name string) bool { return e.isAmong([]string{name}) })
}

// bindToProvider returns the model as one of its endpoints serves it.
func (c *Client) bindToProvider(ctx context.Context, base string) (listedModel, error) {
	var listed struct {
		Data struct{ Endpoints []endpoint }
	}
	if err := c.once(ctx, base+"/models/"+c.config.Model+"/endpoints", nil, &listed); err != nil {
		return listedModel{}, fmt.Errorf("%w %q: %w", errNoProvider, c.config.Model, err)
	}
	chosen, err := c.chooseEndpoint(listed.Data.Endpoints)
	if err != nil {
		return listedModel{}, web.Final(fmt.Errorf("%w %q: %w", errNoProvider, c.config.Model, err))
	}
	provider := map[string]any{}
	maps.Copy(provider, c.config.Provider)
	provider["order"], provider["allow_fallbacks"] = []string{chosen.Tag}, false
	if chosen.exactness() >= 0 { // A tag with no slash also stands for the provider's other endpoints.
		provider["quantizations"] = []string{chosen.Quantization}
	}
	return listedModel{ID: c.config.Model, Revision: chosen.revision(), OwnedBy: openRouter, routing: map[string]any{"provider": provider}}, nil
}

// chooseEndpoint keeps the one that the name is bound to. A new name gets the user's first choice, or else the most exact that is up.
func (c *Client) chooseEndpoint(all []endpoint) (endpoint, error) {
	var wanted preferences
	written, err := json.Marshal(c.config.Provider)
	if err == nil {
		err = json.Unmarshal(written, &wanted)
	}
	if err != nil {
		return endpoint{}, fmt.Errorf("in extra_body's provider, order, only, ignore and quantizations are lists: %w", err)
	}
	allowed := slices.DeleteFunc(slices.Clone(all), wanted.rulesOut)
	if len(allowed) == 0 {
		return endpoint{}, fmt.Errorf("it lists %v, and extra_body's provider must allow one of them", all)
	}
	bound := slices.IndexFunc(allowed, func(e endpoint) bool { return e.revision() == c.config.BoundRevision })
	if bound >= 0 {
		return allowed[bound], nil
	}
	return slices.MinFunc(allowed, func(a, b endpoint) int {
		return cmp.Or(
			cmp.Compare(wanted.place(a), wanted.place(b)),
			cmp.Compare(b.Status, a.Status),
			cmp.Compare(b.exactness(), a.exactness()),
			cmp.Compare(a.Tag, b.Tag))
	}), nil
}

func (e endpoint) String() string { return e.Tag }
