package probing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
)

// batchProbe is a probe whose calls a batch job makes. It needs neither Kafka nor a server.
type batchProbe struct {
	probing
	tag     string // What each custom_id starts with.
	kind    string
	offline model.Offline
	sets    []*probe.Set
}

// askBody is the body of a request with the route batch.Ask.
type askBody struct {
	Model string     `json:"model"`
	Call  probe.Call `json:"call"`
}

// describeBody is the body of a request with the route batch.Describe: what the model has to be, and to be able to do.
type describeBody struct {
	Model     string      `json:"model"`
	Kind      string      `json:"kind"`
	Precision string      `json:"precision,omitempty"`
	Tasks     []askedTask `json:"tasks"`
}

type askedTask struct {
	File    string `json:"file"`
	IsSplit bool   `json:"is_split,omitempty"`
}

func openBatch(ctx context.Context, s *services.Services, spec config.ModelSpec, kind string, finished func(Summary)) (*batchProbe, error) {
	if kind != "" && !slices.Contains(model.Kinds, kind) {
		return nil, fmt.Errorf("--kind takes one of %s, not %q", strings.Join(model.Kinds, ", "), kind)
	}
	spec = withRevision(spec)
	spec.URL = nil
	bound, _, err := open(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	bound = cmp.Or(bound, &clickhouse.Model{})
	spec.ServedAs = cmp.Or(spec.ServedAs, bound.ServedAs, spec.Name)
	p := &batchProbe{
		probing: probing{Services: s, Options: Options{RetryFailed: true}, spec: spec, finished: finished, bound: bound},
		tag:     digest.Of(spec.Name, spec.ServedAs, decodingOf(spec).String())[:6],
		kind:    kind,
		offline: model.Offline{Name: spec.ServedAs, ExtraBody: spec.ExtraBody},
	}
	if p.offline.Thinks, p.offline.IsTested, err = s.Store.Replies.Thinks(ctx, spec.Name); err != nil {
		return nil, err
	}
	p.watch, err = s.Store.Drops.Watch(ctx)
	return p, err
}

// plan settles the kind of model, and draws the sets. A model of which nothing is known is taken for a causal one, as on any standard server.
func (p *batchProbe) plan(ctx context.Context) (err error) {
	p.kind = cmp.Or(p.kind, p.bound.Kind, model.Causal)
	if used, err := p.Store.Replies.Exist(ctx, p.spec.Name); err != nil {
		return err
	} else if used && p.bound.Kind != "" && p.bound.Kind != p.kind {
		return fmt.Errorf("the name %q has answers from a %s model, not a %s one", p.spec.Name, p.bound.Kind, p.kind)
	}
	p.sets, err = planProbe(ctx, p.Services, p.spec, func() (string, error) { return p.kind, nil })
	return err
}

// checkChoosing refuses to mix choices that are made in words with those that are made by likelihood, since the two are not alike.
func (p *batchProbe) checkChoosing(ctx context.Context, set *probe.Set, inWords ...bool) error {
	if set.Definition().Ask != task.Choose {
		return nil
	}
	methods, err := p.Store.Answers.Methods(ctx, p.spec.Name, set.Task)
	for _, method := range methods {
		inWords = append(inWords, method == probe.ByReply)
	}
	if slices.Contains(inWords, true) && slices.Contains(inWords, false) {
		return fmt.Errorf("%s would have made some of its choices in %s in words, and others by likelihood", p.spec.Name, set.Task)
	}
	return err
}

// settle is what becomes of some prompts that have no stored reply: the answers that it has for any of them.
type settle func([]probe.Posed) ([]clickhouse.Answer, error)

// sweep goes through the prompts that a set lacks, the failed ones too. It answers those whose request has a stored reply, and gives the others to "rest".
func (p *batchProbe) sweep(ctx context.Context, set *probe.Set, rest settle) (work, error) {
	if err := p.Store.Tasks.Save(ctx, set.Definition(), set.PromptSet); err != nil {
		return work{}, err
	}
	w, err := p.workOf(ctx, set)
	if err != nil || w.isDone() {
		return w, err
	}
	if w.cramped > 0 {
		if w.run, err = p.withdrawCramped(ctx, w); err != nil {
			return w, err
		}
	}
	if err := set.Save(ctx, p.Store); err != nil {
		return w, err
	}
	return w, p.Store.Answers.Missing(ctx, w.run, func(missing []clickhouse.Prompt) error {
		for some := range slices.Chunk(missing, 10_000) {
			if err := p.sweepSome(ctx, set, some, rest); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *batchProbe) sweepSome(ctx context.Context, set *probe.Set, prompts []clickhouse.Prompt, rest settle) (err error) {
	posed, keys := make([]probe.Posed, len(prompts)), make([]string, len(prompts))
	for i, prompt := range prompts {
		if posed[i], err = decodingOf(p.spec).Pose(set.Source, &set.PromptSet, prompt, p.kind); err != nil {
			return err
		}
		keys[i] = posed[i].Key
	}
	stored, err := p.Store.Replies.Get(ctx, p.spec.Name, keys)
	if err != nil {
		return err
	}
	var answers []clickhouse.Answer
	posed = slices.DeleteFunc(posed, func(each probe.Posed) bool {
		reply, ok := stored[each.Key]
		if ok = ok && each.Accepts(reply); ok {
			answers = append(answers, each.Answer(reply, "", p.watch))
		}
		return ok
	})
	more, err := rest(posed)
	if answers = append(answers, more...); err != nil || len(answers) == 0 {
		return err
	}
	if err := p.Store.Drops.Check(ctx, p.watch, p.spec.Name, set.PromptSet); err != nil {
		return err
	}
	if err := p.Store.Subscriptions.Note(ctx, p.spec.Name, set.ID); err != nil {
		return err
	}
	return p.Store.Answers.Save(ctx, p.spec.Name, answers)
}

func (p *batchProbe) id(set *probe.Set, request string, isChat bool, tokens int) batch.ID {
	return batch.ID{Model: p.tag, Set: set.ID, Request: request, IsChat: isChat, Tokens: tokens}
}
