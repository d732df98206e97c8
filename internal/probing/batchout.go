package probing

import (
	"cmp"
	"context"
	"fmt"

	"caravan/clickhouse"
	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// Written is the files of a batch job.
type Written struct {
	Files             []string
	Requests, Prompts int  // Prompts may share a request.
	IsChat            bool // Any batch service can run them. Otherwise they are for RunBatch.
}

// BatchOut writes the requests of the prompts that a model has not answered. They are chat requests, unless kind is given or the model is known not to be causal.
func BatchOut(ctx context.Context, s *services.Services, spec config.ModelSpec, kind string, w *batch.Writer) (written Written, err error) {
	p, err := openBatch(ctx, s, spec, kind, nil)
	if err != nil {
		return written, err
	}
	if err := p.plan(ctx); err != nil {
		return written, err
	}
	written.IsChat = kind == "" && p.kind == model.Causal
	for i := 0; i < len(p.sets) && written.IsChat; i++ {
		if err := p.checkChatWillDo(ctx, p.sets[i]); err != nil {
			return written, err
		}
	}
	defer w.Discard()
	if err := p.openFiles(w, written.IsChat); err != nil {
		return written, err
	}
	tokensWritten := map[string]int{} // By request. One is written again only for a prompt that needs more room.
	for _, set := range p.sets {
		_, err := p.sweep(ctx, set, func(unanswered []probe.Posed) ([]clickhouse.Answer, error) {
			for _, posed := range unanswered {
				written.Prompts++
				if tokens, ok := tokensWritten[posed.Key]; ok && tokens >= posed.Room.Tokens {
					continue
				}
				tokensWritten[posed.Key] = posed.Room.Tokens
				written.Requests++
				if err := p.write(w, set, posed, written.IsChat); err != nil {
					return nil, err
				}
			}
			return nil, nil
		})
		if err != nil {
			return written, err
		}
	}
	written.Files, err = w.Finish()
	return written, err
}

// checkChatWillDo refuses a set that chat requests cannot ask.
func (p *batchProbe) checkChatWillDo(ctx context.Context, set *probe.Set) error {
	const advice = "say what the model is, as in --kind causal or --kind masked, and run the file with `caravan run-batch`"
	if t := set.Definition(); !t.Ask.IsAnswered() || t.ScoresStatements() || set.IsSplit() {
		return fmt.Errorf("%s needs more of a model than a reply in words: %s", set.Title(), advice)
	}
	if err := p.checkChoosing(ctx, set, true); err != nil {
		return fmt.Errorf("%w: %s", err, advice)
	}
	return nil
}

// openFiles sets the request about the model itself, which each file starts with.
func (p *batchProbe) openFiles(w *batch.Writer, isChat bool) error {
	id := p.id(p.sets[0], "", isChat, 0)
	if isChat {
		return w.Open(id, batch.Chat, p.offline.ThinkingTest())
	}
	body := describeBody{Model: p.spec.ServedAs, Kind: p.kind, Precision: cmp.Or(p.spec.Precision, p.bound.Precision)}
	for _, set := range p.sets {
		body.Tasks = append(body.Tasks, askedTask{set.Definition().File, set.IsSplit()})
	}
	return w.Open(id, batch.Describe, body)
}

func (p *batchProbe) write(w *batch.Writer, set *probe.Set, posed probe.Posed, isChat bool) error {
	if !isChat {
		return w.Write(p.id(set, posed.Key, false, posed.Room.Tokens), batch.Ask, askBody{p.spec.ServedAs, posed.Call})
	}
	tokens := p.offline.Tokens(posed.Room)
	return w.Write(p.id(set, posed.Key, true, tokens), batch.Chat, p.offline.Body(posed.InWords(), tokens))
}
