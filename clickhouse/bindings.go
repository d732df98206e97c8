package clickhouse

import "context"

// Model is what a model's name is bound to.
type Model struct {
	Name     string `ch:"model"`
	ServedAs string `ch:"served_as"` // The name in requests.
	Root     string `ch:"root"`      // What the server says it is.
	Revision string `ch:"revision"`  // Of its weights, if the server says.
	Kind     string `ch:"kind"`
	Decoding string `ch:"decoding"` // The settings, as JSON.
	URL      string `ch:"url"`      // Where it was last reached. Not part of the binding.
}

const modelColumns = "model, served_as, root, revision, kind, decoding, url"

// Model returns the binding of a name, or nil.
func (s *Store) Model(ctx context.Context, name string) (*Model, error) {
	return selectOne[Model](ctx, s, "SELECT "+modelColumns+" FROM model_bindings FINAL WHERE model = ?", name)
}

// SaveModel binds a name.
func (s *Store) SaveModel(ctx context.Context, m Model) error {
	return insertOne(ctx, s, "model_bindings ("+modelColumns+")", m.Name, m.ServedAs, m.Root, m.Revision, m.Kind, m.Decoding, m.URL)
}

// HasReplies reports whether a model has ever answered.
func (s *Store) HasReplies(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM (SELECT 1 FROM replies WHERE model = ? LIMIT 1)", model)
	return n > 0, err
}
