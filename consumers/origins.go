package consumers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/model"
)

var errSwapped = errors.New("none of its replies were stored: bring the first back, or use another name, with --served-as if the server needs its own")

// vouch returns the calls that are known to be from the model that the name stands for. If some are not, it also returns why.
func (w *modelWorker) vouch(ctx context.Context, calls []*call) (vouched []*call, err error) {
	confirmed := map[string]bool{}
	for _, c := range calls {
		for _, origin := range c.origins {
			if confirmed[origin.URL] {
				continue
			}
			err := w.Client.Confirm(ctx, origin.URL)
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			if err != nil {
				return nil, fmt.Errorf("%w; %w", err, errSwapped) // Any of these may be from after the change.
			}
			confirmed[origin.URL] = true
		}
	}
	decoding := w.Decoding.String()
	for _, c := range calls {
		if c.err != nil {
			vouched = append(vouched, c)
			continue
		}
		for _, o := range c.origins {
			stated := clickhouse.Origin{URL: o.URL, Root: o.Root, Revision: o.Revision, ReplyModel: o.Name, IsAlias: o.IsAlias}
			if c.reply.IsDecoded {
				stated.Decoding = decoding
			}
			if err := w.claim(ctx, stated); err != nil {
				return vouched, err
			}
		}
		vouched = append(vouched, c)
	}
	return vouched, nil
}

// claim puts an origin on record, unless another contradicts it. It reads again after it
// writes, so of two workers that race with different models at least one sees the other.
func (w *modelWorker) claim(ctx context.Context, origin clickhouse.Origin) error {
	if w.claimed[origin] {
		return nil
	}
	stated, err := w.checkOrigin(ctx, origin)
	if err != nil {
		return err
	}
	if !stated {
		if err := w.store.Replies.SaveOrigin(ctx, w.Name, origin, false, w.watch); err != nil {
			return err
		}
		if _, err := w.checkOrigin(ctx, origin); err != nil {
			return errors.Join(err, w.store.Replies.SaveOrigin(ctx, w.Name, origin, true, w.watch))
		}
	}
	w.claimed[origin] = true
	return nil
}

func (w *modelWorker) checkOrigin(ctx context.Context, origin clickhouse.Origin) (stated bool, err error) {
	known, err := w.store.Replies.Origins(ctx, w.Name)
	for _, other := range known {
		if first, second := modelOrigin(other), modelOrigin(origin); first.Contradicts(second) {
			return false, fmt.Errorf("the name %q has answers from %s, and this is %s; %w", w.Name, first, second, errSwapped)
		}
		if other.Decoding != "" && origin.Decoding != "" && !w.Decoding.Continues(other.Decoding) {
			return false, fmt.Errorf("the name %q has answers under the settings %s, not %s; %w", w.Name, other.Decoding, origin.Decoding, errSwapped)
		}
	}
	return slices.Contains(known, origin), err
}

func modelOrigin(o clickhouse.Origin) model.Origin {
	return model.Origin{URL: o.URL, Identity: model.Identity{Root: o.Root, Revision: o.Revision}, Name: o.ReplyModel, IsAlias: o.IsAlias}
}
