package consumers

import (
	"context"
	"fmt"

	"caravan/internal/probe"
)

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
				return nil, fmt.Errorf("%w; %w", err, probe.ErrSwapped) // Any of these may be from after the change.
			}
			confirmed[origin.URL] = true
		}
	}
	for _, c := range calls {
		if c.err != nil {
			vouched = append(vouched, c)
			continue
		}
		for _, origin := range c.origins {
			if err := w.claims.Claim(ctx, origin, c.reply.IsDecoded); err != nil {
				return vouched, err
			}
		}
		vouched = append(vouched, c)
	}
	return vouched, nil
}
