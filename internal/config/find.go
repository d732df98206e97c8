package config

// FindSpec is what `caravan find` takes.
type FindSpec struct {
	CorpusSpec // With no sources, it reads those that the corpus was counted from.

	Phrases, With []string
	Terms         string // A file with a phrase a line.
	Types         List   // These three choose among the benchmark's spellings.
	Top           int
	All           bool

	Rule     string
	URLField string
	Passages int
	Domains  int
	Seed     int64
}
