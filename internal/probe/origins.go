package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/model"
)

// ErrSwapped ends the error of replies that are from another model than their name stands for.
var ErrSwapped = errors.New("none of its replies were stored: bring the first back, or use another name, with --served-as if the server needs its own")

// Claims keeps a name's replies to one model, by recording where they have come from.
type Claims struct {
	Store    *clickhouse.Store
	Name     string
	Decoding Decoding
	Watch    clickhouse.Watch

	claimed map[clickhouse.Origin]bool
}

// Claim puts an origin on record, unless another contradicts it. It reads again after it writes, so of two
// workers that race with different models at least one sees the other. isDecoded says that a reply from there was generated.
func (c *Claims) Claim(ctx context.Context, o model.Origin, isDecoded bool) error {
	origin := c.stored(o, isDecoded)
	if c.claimed[origin] {
		return nil
	}
	stated, err := c.check(ctx, origin)
	if err != nil {
		return err
	}
	if !stated {
		if err := c.Store.Replies.SaveOrigin(ctx, c.Name, origin, false, c.Watch); err != nil {
			return err
		}
		if _, err := c.check(ctx, origin); err != nil {
			return errors.Join(err, c.Store.Replies.SaveOrigin(ctx, c.Name, origin, true, c.Watch))
		}
	}
	if c.claimed == nil {
		c.claimed = map[clickhouse.Origin]bool{}
	}
	c.claimed[origin] = true
	return nil
}

// Check returns the error that Claim would, and writes nothing.
func (c *Claims) Check(ctx context.Context, o model.Origin, isDecoded bool) error {
	_, err := c.check(ctx, c.stored(o, isDecoded))
	return err
}

func (c *Claims) stored(o model.Origin, isDecoded bool) clickhouse.Origin {
	origin := clickhouse.Origin{URL: o.URL, Root: o.Root, Revision: o.Revision, ReplyModel: o.Name, IsAlias: o.IsAlias}
	if isDecoded {
		origin.Decoding = c.Decoding.String()
	}
	return origin
}

func (c *Claims) check(ctx context.Context, origin clickhouse.Origin) (stated bool, err error) {
	known, err := c.Store.Replies.Origins(ctx, c.Name)
	for _, other := range known {
		if first, second := modelOrigin(other), modelOrigin(origin); first.Contradicts(second) {
			return false, fmt.Errorf("the name %q has answers from %s, and this is %s; %w", c.Name, first, second, ErrSwapped)
		}
		if other.Decoding != "" && origin.Decoding != "" && !c.Decoding.Continues(other.Decoding) {
			return false, fmt.Errorf("the name %q has answers under the settings %s, not %s; %w", c.Name, other.Decoding, origin.Decoding, ErrSwapped)
		}
	}
	return slices.Contains(known, origin), err
}

func modelOrigin(o clickhouse.Origin) model.Origin {
	return model.Origin{URL: o.URL, Identity: model.Identity{Root: o.Root, Revision: o.Revision}, Name: o.ReplyModel, IsAlias: o.IsAlias}
}
