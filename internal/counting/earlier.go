package counting

import (
	"context"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/internal/corpus"
	"caravan/internal/services"
	"caravan/producers"
)

// Earlier is what a corpus holds from before a count.
type Earlier struct {
	Gone    []string // The sources that were not given to this count, and are files that no longer exist.
	Others  []string // The rest of those that were not given to it.
	Drop    string   // The command that removes the first of them.
	LeftOut int      // The shards that were counted for other spellings or under older rules, which cannot be added to this count's.
}

// earlierSources leaves out streams, which are meant to add up, and files that have only been renamed.
func earlierSources(ctx context.Context, s *services.Services, plan producers.Corpus) (e Earlier, err error) {
	manifest, err := s.Store.Corpora.Manifest(ctx, plan.Scope)
	if err != nil {
		return e, err
	}
	given, current := map[string]bool{}, map[string]bool{}
	for _, source := range plan.Listed {
		given[source.Name] = true
	}
	givenContent := map[string]bool{}
	for _, source := range manifest {
		if source.ContentHash != "" && source.Dictionary == plan.Job.Dictionary {
			current[source.ContentHash] = true
			givenContent[source.ContentHash] = givenContent[source.ContentHash] || given[source.Name]
		}
	}
	for _, source := range manifest {
		if source.ContentHash != "" && !current[source.ContentHash] && len(current) > 0 {
			e.LeftOut++
		}
		switch {
		case given[source.Name], givenContent[source.ContentHash], strings.HasPrefix(source.Name, "stream:"):
		case corpus.IsGone(source.Name):
			e.Gone = append(e.Gone, source.Name)
		default:
			e.Others = append(e.Others, source.Name)
		}
	}
	if all := slices.Concat(e.Gone, e.Others); len(all) > 0 {
		e.Drop = shellescape.QuoteCommand([]string{"caravan", "corpus", "drop", plan.Scope.Corpus, "--source", all[0]}) + s.Flags()
	}
	return e, nil
}
