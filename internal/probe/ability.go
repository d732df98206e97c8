package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"caravan/internal/model"
	"caravan/internal/task"
)

const givesLikelihoods = "a causal, masked or T5-style language model"

// abilities is the kinds of model that can be asked in each way, and those in words. Any can tokenize.
var abilities = map[task.Ask]struct {
	kinds []string
	needs string
}{
	task.Generate:   {[]string{model.Causal, model.Seq2Seq, model.Extractor}, "an instruction-tuned model"},
	task.Choose:     {[]string{model.Causal, model.Seq2Seq, model.Masked}, "a causal, masked or instruction-tuned model"},
	task.Likelihood: {[]string{model.Causal, model.Masked, model.Seq2Seq}, givesLikelihoods},
	task.Tag:        {[]string{model.Tagger}, "a token classifier on caravan's own server; `caravan finetune` trains one"},
}

// Check returns a *model.Unable if an identified server cannot be asked a task's prompts. After the first time it makes no call.
func Check(ctx context.Context, client *model.Client, t *task.Task, isSplit bool) error {
	if err := checkTask(ctx, client, t); err != nil || !isSplit {
		return err
	}
	chats := t.Ask == task.Generate
	if t.Ask == task.Choose {
		scores, err := canScore(ctx, client)
		if chats = !scores; err != nil {
			return err
		}
	}
	return client.CanSplit(ctx, chats)
}

func checkTask(ctx context.Context, client *model.Client, t *task.Task) error {
	unable := func(format string, args ...any) error { return &model.Unable{Reason: fmt.Sprintf(format, args...)} }
	able := abilities[t.Ask]
	if byChoice := task.Builtin().Named(t.Name + "_choice"); byChoice != nil {
		able.needs += "; a base or masked model can do --task " + byChoice.Name
	}
	switch kind := client.Kind(); {
	case t.Ask == task.Tokenize:
		return client.CanTokenize(ctx)
	case !slices.Contains(able.kinds, kind):
		return unable("this is a %s model, and %s needs %s", kind, t.Name, able.needs)
	case kind == model.Extractor:
		if t.Contexts == task.NoContexts {
			return unable("this model can only pick a span of a context, and %s has none", t.Name)
		}
	case t.Ask == task.Likelihood || t.ScoresStatements():
		return checkScoring(ctx, client, t)
	case t.Ask.IsAnswered() && !client.CanChat():
		if t.Ask == task.Choose {
			if scores, err := canScore(ctx, client); scores || err != nil {
				return err
			}
		}
		return unable("this is a base model, and %s needs %s", t.Name, able.needs)
	case t.Labels != nil && !slices.ContainsFunc(client.Labels(), func(label string) bool { return slices.Contains(t.Labels, label) }):
		return unable("this model's labels are %q, and %s needs one of %q", client.Labels(), t.Name, t.Labels)
	}
	return nil
}

func checkScoring(ctx context.Context, client *model.Client, t *task.Task) error {
	switch kind := client.Kind(); {
	case kind == model.Seq2Seq && !client.HasSentinels():
		return &model.Unable{Reason: fmt.Sprintf("this seq2seq model has no sentinels to fill, and %s needs %s", t.Name, givesLikelihoods)}
	case kind != model.Causal:
		return nil
	case t.ScoresStatements() && !t.WithoutBOS:
		return client.CanScoreAfterBOS(ctx)
	}
	return client.CanScore(ctx)
}

// canScore reports whether the choices that follow a prompt are ranked by their likelihood. A seq2seq model that takes instructions replies in words.
func canScore(ctx context.Context, client *model.Client) (bool, error) {
	if client.Kind() != model.Causal {
		return client.Kind() == model.Masked || (client.HasSentinels() && !client.CanChat()), nil
	}
	err := client.CanScore(ctx)
	if _, unable := errors.AsType[*model.Unable](err); unable {
		return false, nil
	}
	return err == nil, err
}
