package probing

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/progress"
	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// results is what the output files of a batch job hold.
type results struct {
	*batch.Spool
	sets        map[string]string // The files that name each, by set.
	inWords     map[string][]bool // By set, whether its replies were generated: true, false or both.
	sources     []source
	ran         batch.Ran // The zero one unless `caravan run-batch` has made them.
	description *description
}

// source is a model that some of the replies are from, and whether it generated them.
type source struct {
	model.Origin
	isDecoded bool
	isAsked   bool // It is not a request that was left out, since its treatment could not be carried out.
}

// BatchIn stores the results of the requests that BatchOut wrote. It reads and checks all the files before it writes anything.
func BatchIn(ctx context.Context, s *services.Services, spec config.ModelSpec, kind string, files []string, finished func(Summary)) error {
	p, err := openBatch(ctx, s, spec, kind, finished)
	if err != nil {
		return err
	}
	spool, err := batch.NewSpool()
	if err != nil {
		return err
	}
	defer spool.Close()
	r := &results{Spool: spool, sets: map[string]string{}, inWords: map[string][]bool{}}
	for _, file := range files {
		err := batch.ReadResults(file, func(id batch.ID, result batch.Result) error {
			r.sets[id.Set] = file
			return cmp.Or(ctx.Err(), p.take(r, id, result))
		})
		if err != nil {
			return fmt.Errorf("%w; nothing was stored", err)
		}
	}
	if len(r.sets) == 0 {
		return fmt.Errorf("there is no result in %s", strings.Join(files, ", "))
	}
	if err := p.checkSelection(ctx, r); err != nil {
		return fmt.Errorf("%w; nothing was stored", err)
	}
	if err := p.bind(ctx, r); err != nil {
		return err
	}
	var failed clickhouse.Progress
	for _, set := range p.sets {
		after, err := p.store(ctx, r, set)
		if err != nil {
			return err
		}
		failed.Failed, failed.Cause = failed.Failed+after.Failed, cmp.Or(after.Cause, failed.Cause)
	}
	return errors.Join(failuresError(failed, "the next --batch-out has them again"), SaveSize(ctx, s, p.spec), faultyScores(ctx, s, p.sets))
}

// take checks a result, notes what it shows of the model, and keeps it.
func (p *batchProbe) take(r *results, id batch.ID, result batch.Result) error {
	if id.Model != p.tag {
		return fmt.Errorf("the request was not written for the model %q with these settings", p.spec.Name)
	}
	isOpening := id.Request == ""
	if result.Ran != nil {
		r.ran = *result.Ran
	}
	switch {
	case result.Failure() != "":
		// An error that the test always meets would otherwise keep every reply that is cut off waiting for it.
		p.offline.IsTested = p.offline.IsTested || (isOpening && result.Response != nil && result.Response.StatusCode == 400)
	case isOpening && !id.IsChat:
		return json.Unmarshal(result.Response.Body, &r.description)
	default:
		from, err := p.examine(id, result)
		if err != nil {
			return err
		}
		if err := r.addSource(from); err != nil {
			return err
		}
		if !isOpening && !slices.Contains(r.inWords[id.Set], from.isDecoded) && from.isAsked {
			r.inWords[id.Set] = append(r.inWords[id.Set], from.isDecoded)
		}
	}
	if isOpening {
		return nil
	}
	return r.Add(id, result)
}

// examine returns where a response is from, and notes whether it shows thinking.
func (p *batchProbe) examine(id batch.ID, result batch.Result) (source, error) {
	var body struct {
		model.Reply
		Model string
	}
	if err := json.Unmarshal(result.Response.Body, &body); err != nil {
		return source{}, fmt.Errorf("the response has no body that can be read: %w", err)
	}
	if id.IsChat {
		if said, err := model.ReadSaid(result.Response.Body); err == nil { // Otherwise it is the prompt's failure.
			p.offline.Note(said, id.Request == "")
		}
	} else if result.Ran == nil {
		return source{}, errors.New("only `caravan run-batch` can run this request, and the result is not from it")
	}
	if ran := result.Ran; ran != nil {
		return source{model.Origin{URL: model.BatchJob, Identity: ran.Identity, Name: ran.Name, IsAlias: ran.IsAlias}, id.IsChat || body.IsDecoded, body.FinishReason != clickhouse.Untreated}, nil
	}
	origin, err := p.offline.Origin(body.Model)
	return source{origin, true, true}, err
}

func (r *results) addSource(from source) error {
	if slices.Contains(r.sources, from) {
		return nil
	}
	for _, other := range r.sources {
		if other.Contradicts(from.Origin) {
			return fmt.Errorf("some results are from %s, and this is from %s", other.Origin, from.Origin)
		}
	}
	r.sources = append(r.sources, from)
	return nil
}

// checkSelection draws the sets, and refuses results that belong to any other.
func (p *batchProbe) checkSelection(ctx context.Context, r *results) error {
	if p.kind != "" && r.ran.Kind != "" && p.kind != r.ran.Kind {
		return fmt.Errorf("the results are from a %s model, not a %s one", r.ran.Kind, p.kind)
	}
	p.kind = cmp.Or(p.kind, r.ran.Kind)
	if err := p.plan(ctx); err != nil {
		return err
	}
	for id, file := range r.sets {
		if !slices.ContainsFunc(p.sets, func(set *probe.Set) bool { return set.ID == id }) {
			return fmt.Errorf("%s has results of the prompt set %s, which this selection does not draw: give the benchmark, tasks, sample and seed that --batch-out had", file, id)
		}
	}
	for _, set := range p.sets {
		if err := p.checkChoosing(ctx, set, r.inWords[set.ID]...); err != nil && r.inWords[set.ID] != nil {
			return err
		}
	}
	return nil
}

// bind makes the name stand for the model of the results, unless it has answers from another, and stores what they say of that model.
func (p *batchProbe) bind(ctx context.Context, r *results) error {
	bound, wanted, err := checkBinding(ctx, p.Services, p.spec, r.ran.Identity)
	if err != nil {
		return err
	}
	claims := &probe.Claims{Store: p.Store, Name: p.spec.Name, Decoding: decodingOf(p.spec), Watch: p.watch}
	for _, from := range r.sources {
		if err := claims.Check(ctx, from.Origin, from.isDecoded); err != nil {
			return err
		}
	}
	for _, set := range p.sets {
		if err := describeFor(ctx, p.Services, p.spec, set, r.description); err != nil {
			return err
		}
	}
	wanted.Kind, wanted.Libraries, wanted.URL = p.kind, cmp.Or(r.ran.Libraries, p.bound.Libraries), p.bound.URL
	if bound == nil || *bound != wanted {
		if err := p.Store.Models.Save(ctx, wanted); err != nil {
			return err
		}
	}
	for _, from := range r.sources {
		if err := claims.Claim(ctx, from.Origin, from.isDecoded); err != nil {
			return err
		}
	}
	if !p.offline.IsTested {
		return nil
	}
	return p.Store.Replies.SaveThinks(ctx, p.spec.Name, p.offline.Thinks, p.watch)
}

// store answers the prompts of a set that have a result, and returns how far the set has then got.
func (p *batchProbe) store(ctx context.Context, r *results, set *probe.Set) (after clickhouse.Progress, err error) {
	bar := progress.Start(p.spec.Name+", "+set.Title(), "prompts")
	defer bar.Stop()
	w, err := p.sweep(ctx, set, func(unanswered []probe.Posed) (answers []clickhouse.Answer, _ error) {
		var replies []clickhouse.Reply
		for _, posed := range unanswered {
			reply, err := p.replyTo(r, posed)
			if failure, failed := errors.AsType[*model.Failure](err); failed {
				answers = append(answers, posed.Answer(clickhouse.Reply{Request: posed.Key}, failure.Cause, p.watch))
			} else if err != nil {
				return nil, err
			} else if reply != nil {
				replies, answers = append(replies, *reply), append(answers, posed.Answer(*reply, "", p.watch))
			}
		}
		bar.Done.Add(int64(len(unanswered)))
		return answers, p.Store.Replies.Save(ctx, p.spec.Name, replies)
	})
	if err != nil {
		return after, err
	}
	if after, err = p.Store.Answers.Progress(ctx, clickhouse.Run{Model: p.spec.Name, Set: set.ID}); err != nil {
		return after, err
	}
	bar.Stop()
	return after, p.summarize(ctx, w, after)
}

// replyTo returns nil if a prompt has no result, or only one that was cut off in less room than it needs.
func (p *batchProbe) replyTo(r *results, posed probe.Posed) (*clickhouse.Reply, error) {
	id, result, err := r.Get(posed.Key)
	if result == nil {
		return nil, err
	}
	if cause := result.Failure(); cause != "" {
		return nil, model.Refusal(cause)
	}
	var reply model.Reply
	if id.IsChat {
		said, err := model.ReadSaid(result.Response.Body)
		if err != nil || p.offline.LackedRoom(said, id.Tokens, posed.Room) {
			return nil, err
		}
		if reply, err = p.offline.Reply(said, posed.Room); err != nil {
			return nil, err
		}
		reply, err = posed.FromWords(reply)
		if err != nil {
			return nil, err
		}
	} else if err := json.Unmarshal(result.Response.Body, &reply); err != nil {
		return nil, err
	}
	from, err := p.examine(id, *result)
	if err != nil {
		return nil, err
	}
	stored := posed.Stored(reply, []model.Origin{from.Origin})
	stored.Room, stored.Watch = min(stored.Room, uint64(id.Tokens)), p.watch
	if !posed.Accepts(stored) {
		return nil, nil
	}
	return &stored, nil
}
