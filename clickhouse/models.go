package clickhouse

import "context"

// Models holds what is known about each model: its binding, labels, vocabulary, size and fine-tuning.
type Models struct{ store *Store }

// Model is what a model's name is bound to.
type Model struct {
	Name     string `ch:"model"`
	ServedAs string `ch:"served_as"` // The name in requests.
	Root     string `ch:"root"`      // What the server says it is.
	Revision string `ch:"revision"`  // Of its weights, if the server says.
	Kind     string `ch:"kind"`
	Decoding string `ch:"decoding"` // The settings, as JSON.
	URL      string `ch:"url"`      // Where it was last reached. Not part of the binding.

	Precision string `ch:"precision"` // Such as float32, if the server says.
	Libraries string `ch:"libraries"` // Those that last ran it, with their versions. Not part of the binding.
}

const modelColumns = "model, served_as, root, revision, kind, decoding, url, precision, libraries"

// Get returns the binding of a name, or nil.
func (r Models) Get(ctx context.Context, name string) (*Model, error) {
	return selectOne[Model](ctx, r.store, "SELECT "+modelColumns+" FROM model_bindings FINAL WHERE model = ?", name)
}

// Save binds a name.
func (r Models) Save(ctx context.Context, m Model) error {
	return insertOne(ctx, r.store, "model_bindings ("+modelColumns+")", m.Name, m.ServedAs, m.Root, m.Revision, m.Kind, m.Decoding, m.URL, m.Precision, m.Libraries)
}

// Labels returns which of a token classifier's labels marks each entity type.
func (r Models) Labels(ctx context.Context, model string) (map[string]string, error) {
	return selectValue[map[string]string](ctx, r.store, "SELECT CAST(groupArray((type, label)), 'Map(String, String)') FROM ner_labels FINAL WHERE model = ?", model)
}

// SaveLabels sets the labels of some types.
func (r Models) SaveLabels(ctx context.Context, model string, byType map[string]string) error {
	var rows [][]any
	for entityType, label := range byType {
		rows = append(rows, []any{model, entityType, label})
	}
	return insert(ctx, r.store, "ner_labels (model, type, label)", rows, asIs)
}

// SaveSeen adds to the entities that a model saw in fine-tuning.
func (r Models) SaveSeen(ctx context.Context, model string, entities []string) error {
	return insert(ctx, r.store, "seen_entities (model, text)", entities, func(text string) []any { return []any{model, text} })
}

// HasVocabulary reports whether a model's vocabulary has been counted.
func (r Models) HasVocabulary(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM vocabulary_rows WHERE model = ?", model)
	return n > 0, err
}

// SaveVocabulary stores the size of a model's vocabulary, and its tokens in each script.
func (r Models) SaveVocabulary(ctx context.Context, model string, size int, byScript map[string]uint64) error {
	return insertOne(ctx, r.store, "vocabulary_rows (model, size, by_script)", model, uint64(size), byScript)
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
func (r Models) SaveFinetune(ctx context.Context, f Finetune) error {
	return insertOne(ctx, r.store, "finetune_rows", f.Folder, f.Base, f.Task, f.Data, f.Sentences[0], f.Sentences[1], f.Sentences[2],
		f.LearningRate, f.Epoch, f.ValidationF1, f.TestF1, f.Recipe)
}

// SaveSize records a model's number of parameters, unless that is what is recorded.
func (r Models) SaveSize(ctx context.Context, model string, parameters float64) error {
	known, err := selectValue[float64](ctx, r.store, "SELECT argMax(parameters, set_at) FROM model_sizes WHERE model = ?", model)
	if err != nil || known == parameters {
		return err
	}
	return insertOne(ctx, r.store, "model_sizes (model, parameters)", model, parameters)
}
