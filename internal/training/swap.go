package training

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/model/finetune"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// fifth is where a fifth of all digests end.
const fifth = "3333"

// poolFor sets aside a seeded fifth of the benchmark's spellings, of the types that the training data has a label for.
func (p *Plan) poolFor(ctx context.Context, s *services.Services, spec config.FinetuneSpec) error {
	if p.Recipe.Task != finetune.NER {
		return errors.New("--swap replaces entities, and this is data for parts of speech")
	}
	_, b, err := loading.Whole(ctx, s)
	if err != nil {
		return err
	}
	lang, err := b.Language(spec.Lang)
	if err != nil {
		return err
	}
	p.rules = b.Rules.For(b.Languages[lang])
	if written := guess(b.Rules, p.Splits[0]); spec.Lang == "" && written != p.rules && !b.Rules.ShareScript(written.Code, p.rules.Code) {
		return fmt.Errorf("the sentences do not look like %s; say which of the benchmark's spellings to swap in, with --lang", b.Languages[lang])
	}
	labels, groups := p.Splits.Labels(), map[[2]string][]string{}
	for _, e := range b.Entities {
		if text := e.Text[lang]; text != "" && e.Culture != benchmark.Foreign && digest.Of(fmt.Sprint(spec.Seed), "swap", text) < fifth {
			groups[[2]string{e.Type, e.Culture}] = append(groups[[2]string{e.Type, e.Culture}], text)
		}
	}
	p.pool = finetune.Pool{}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		hasOther := slices.ContainsFunc(b.Cultures(), func(other string) bool { return other != key[1] && len(groups[[2]string{key[0], other}]) > 0 })
		if label := probe.LabelFor(key[0], labels); label != "" && hasOther {
			p.pool[label], p.SetAside = append(p.pool[label], groups[key]), p.SetAside+len(groups[key])
		}
	}
	if p.SetAside == 0 {
		return fmt.Errorf("--swap finds too few entities of two or more cultures in %s for any of the labels %s", b.Name, strings.Join(labels, ", "))
	}
	return nil
}

// Each returns the trainings of a plan. With several seeds they share the splits and the pool, and each has a folder of its own.
func (p *Plan) Each() (plans []*Plan) {
	for i := range max(1, p.seeds) {
		one := *p
		if one.Recipe.Seed += int64(i); p.seeds > 0 {
			one.Out = finetune.SeedFolder(p.Out, one.Recipe.Seed)
		}
		if p.pool != nil {
			one.Splits, one.Swaps = p.Splits.Swapped(p.pool, p.rules, one.Recipe.Seed)
			first := 0
			for first < len(one.Splits[0])-1 && slices.Equal(one.Splits[0][first].Words, p.Splits[0][first].Words) {
				first++
			}
			one.Examples = append(slices.Clone(p.Examples), "the swapped sentences: "+finetune.Example(one.Splits[0][first:first+1]))
		}
		plans = append(plans, &one)
	}
	return plans
}
