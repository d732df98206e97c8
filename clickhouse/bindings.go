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

	Precision string `ch:"precision"` // Such as float32, if the server says.
	Libraries string `ch:"libraries"` // Those that last ran it, with their versions. Not part of the binding.
}

const modelColumns = "model, served_as, root, revision, kind, decoding, url, precision, libraries"

// Model returns the binding of a name, or nil.
func (s *Store) Model(ctx context.Context, name string) (*Model, error) {
	return selectOne[Model](ctx, s, "SELECT "+modelColumns+" FROM model_bindings FINAL WHERE model = ?", name)
}

// SaveModel binds a name.
func (s *Store) SaveModel(ctx context.Context, m Model) error {
	return insertOne(ctx, s, "model_bindings ("+modelColumns+")", m.Name, m.ServedAs, m.Root, m.Revision, m.Kind, m.Decoding, m.URL, m.Precision, m.Libraries)
}

// HasReplies reports whether a model has ever answered.
func (s *Store) HasReplies(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM (SELECT 1 FROM replies WHERE model = ? LIMIT 1)", model)
	return n > 0, err
}

// HasAnswers reports whether a model has ever answered a prompt of a task.
func (s *Store) HasAnswers(ctx context.Context, model, task string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM (SELECT 1 FROM answers WHERE model = ? AND task = ? AND error = '' LIMIT 1)", model, task)
	return n > 0, err
}

// Origin is where some of a name's replies have come from.
type Origin struct {
	URL        string `ch:"url"`
	Root       string `ch:"root"`
	Revision   string `ch:"revision"`
	ReplyModel string `ch:"reply_model"`
	IsAlias    bool   `ch:"is_alias"` // ReplyModel is only the request's name, or another that the server lists for it.
	Decoding   string `ch:"decoding"` // Empty for a task that has none.
}

const originColumns = "url, root, revision, reply_model, is_alias, decoding"

// Origins returns those of a name's replies, the earliest first.
func (s *Store) Origins(ctx context.Context, model string) ([]Origin, error) {
	return selectAll[Origin](ctx, s, "SELECT "+originColumns+" FROM reply_origins FINAL WHERE model = ? AND NOT withdrawn ORDER BY stated_at", model)
}

// SaveOrigin states an origin, or withdraws it.
func (s *Store) SaveOrigin(ctx context.Context, model string, o Origin, withdrawn bool, w Watch) error {
	return insertOne(ctx, s, "reply_origins (model, "+originColumns+", withdrawn, began_at)",
		model, o.URL, o.Root, o.Revision, o.ReplyModel, o.IsAlias, o.Decoding, withdrawn, w.began)
}
