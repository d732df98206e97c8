package clickhouse

import "context"

// Labels returns which of a token classifier's labels marks each entity type.
func (s *Store) Labels(ctx context.Context, model string) (map[string]string, error) {
	return selectValue[map[string]string](ctx, s, "SELECT CAST(groupArray((type, label)), 'Map(String, String)') FROM ner_labels FINAL WHERE model = ?", model)
}

// SaveLabels sets the labels of some types.
func (s *Store) SaveLabels(ctx context.Context, model string, byType map[string]string) error {
	var rows [][]any
	for entityType, label := range byType {
		rows = append(rows, []any{model, entityType, label})
	}
	return insert(ctx, s, "ner_labels (model, type, label)", rows, asIs)
}

// SaveSeen adds to the entities that a model saw in fine-tuning.
func (s *Store) SaveSeen(ctx context.Context, model string, entities []string) error {
	return insert(ctx, s, "seen_entities (model, text)", entities, func(text string) []any { return []any{model, text} })
}

// HasVocabulary reports whether a model's vocabulary has been counted.
func (s *Store) HasVocabulary(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM vocabulary_rows WHERE model = ?", model)
	return n > 0, err
}

// SaveVocabulary stores the size of a model's vocabulary, and its tokens in each script.
func (s *Store) SaveVocabulary(ctx context.Context, model string, size int, byScript map[string]uint64) error {
	return insertOne(ctx, s, "vocabulary_rows (model, size, by_script)", model, uint64(size), byScript)
}

// Finetune is a row of the finetunes view.
type Finetune struct {
	Folder, Base, Task, Data string
	Sentences                [3]uint64 // Train, validation and test.
	LearningRate             float64
	Epoch                    uint32
	ValidationF1, TestF1     float64
	Recipe                   string // As JSON.
}

// SaveFinetune records a finished training.
func (s *Store) SaveFinetune(ctx context.Context, f Finetune) error {
	return insertOne(ctx, s, "finetune_rows", f.Folder, f.Base, f.Task, f.Data, f.Sentences[0], f.Sentences[1], f.Sentences[2],
		f.LearningRate, f.Epoch, f.ValidationF1, f.TestF1, f.Recipe)
}

// SaveSize records a model's number of parameters, unless that is what is recorded.
func (s *Store) SaveSize(ctx context.Context, model string, parameters float64) error {
	known, err := selectValue[float64](ctx, s, "SELECT argMax(parameters, set_at) FROM model_sizes WHERE model = ?", model)
	if err != nil || known == parameters {
		return err
	}
	return insertOne(ctx, s, "model_sizes (model, parameters)", model, parameters)
}
