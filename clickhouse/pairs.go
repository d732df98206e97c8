package clickhouse

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/base/digest"
)

// Pairing is the pairs that a job counts, each of a spelling and a value. The migration that makes its table describes the fields.
type Pairing struct {
	ID        string `ch:"pairing"`
	Benchmark string `ch:"benchmark"`
	Column    string `ch:"paired_column"`
	Rule      string `ch:"rule"`
	Stops     string `ch:"stops"`

	Texts  []string `ch:"texts"` // In order, each once, as are the next.
	Others []string `ch:"others"`

	// The pairs, in order of text and then of other.
	PairText  []uint32 `ch:"pair_text"`
	PairOther []uint32 `ch:"pair_other"`

	Cells []uint64 `ch:"cells"`

	TextAliases   map[string][]string `ch:"text_aliases"`
	OtherNames    map[string][]string `ch:"other_names"`
	OtherAliases  map[string][]string `ch:"other_aliases"`
	AliasChecksum uint64              `ch:"alias_checksum"`
}

// Anywhere is the text of a pair that counts every document that holds its value.
const Anywhere = ""

const pairingColumns = "pairing, benchmark, paired_column, rule, stops, texts, others, pair_text, pair_other, cells, text_aliases, other_names, other_aliases, alias_checksum"

// Pair returns the two sides of a pair, given its number from 0.
func (p *Pairing) Pair(number int) Drawn {
	return Drawn{Text: p.Texts[p.PairText[number]], Other: p.Others[p.PairOther[number]]}
}

// NewPairing puts in order the values that each spelling is paired with. They may be repeated.
func NewPairing(partners map[string][]string) *Pairing {
	p := &Pairing{Texts: slices.Sorted(maps.Keys(partners))}
	// The values are numbered as they are met, so that each of millions of pairs takes one look-up, and are then put in order.
	numberOf, numbers, pairs := map[string]uint32{}, make([][]uint32, len(p.Texts)), 0
	for i, text := range p.Texts {
		pairs += len(partners[text])
		numbers[i] = column(partners[text], func(other string) uint32 {
			number, isKnown := numberOf[other]
			if !isKnown {
				number = uint32(len(numberOf))
				numberOf[strings.Clone(other)] = number // Copies lie close together, and so are quicker to compare with.
			}
			return number
		})
	}
	p.Others = slices.Sorted(maps.Keys(numberOf))
	placeOf := make([]uint32, len(p.Others))
	for place, other := range p.Others {
		placeOf[numberOf[other]] = uint32(place)
	}
	p.PairText, p.PairOther = make([]uint32, 0, pairs), make([]uint32, 0, pairs)
	for text, others := range numbers {
		for i, number := range others {
			others[i] = placeOf[number]
		}
		slices.Sort(others)
		for _, other := range slices.Compact(others) {
			p.PairText, p.PairOther = append(p.PairText, uint32(text)), append(p.PairOther, other)
		}
	}
	return p
}

// AddAliases takes those of a benchmark's spellings, and keeps the ones whose spelling is paired.
func (p *Pairing) AddAliases(aliased []Aliased) {
	p.TextAliases = map[string][]string{}
	for _, a := range aliased {
		p.AliasChecksum = a.Checksum
		if _, isPaired := slices.BinarySearch(p.Texts, a.Text); isPaired {
			p.TextAliases[a.Text] = a.Aliases
		}
	}
}

// Identify derives the pairing's ID from the rest of it.
func (p *Pairing) Identify() {
	names := fmt.Sprintf("%q %q %q", p.TextAliases, p.OtherNames, p.OtherAliases) // Maps are printed in order of key.
	numbers := sha256.New()
	for _, each := range []any{uint64(len(p.PairText)), p.PairText, p.PairOther, p.Cells, p.AliasChecksum} {
		_ = binary.Write(numbers, binary.LittleEndian, each) // A hash takes any write.
	}
	p.ID = digest.Of(p.Benchmark, p.Column, p.Rule, p.Stops, digest.Of(p.Texts...), digest.Of(p.Others...), names, string(numbers.Sum(nil)))
}

// WithPairs returns the job that also counts documents and pairs. Its shards' other counts can be summed with this one's.
func (j Job) WithPairs(p *Pairing) Job {
	j.ID, j.Documents, j.PairingID, j.Pairing = digest.Of(j.Dictionary, j.Options, "pairs", p.ID), true, p.ID, p
	return j
}

func (r Jobs) savePairing(ctx context.Context, p *Pairing) error {
	if n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM pairings WHERE pairing = ?", p.ID); n > 0 || err != nil {
		return err
	}
	return insertOne(ctx, r.store, "pairings ("+pairingColumns+")",
		p.ID, p.Benchmark, p.Column, p.Rule, p.Stops, p.Texts, p.Others, p.PairText, p.PairOther, p.Cells, p.TextAliases, p.OtherNames, p.OtherAliases, p.AliasChecksum)
}

// PairedColumn returns the column that a scope's pairs were last counted for, or "".
func (r Corpora) PairedColumn(ctx context.Context, scope Scope) (string, error) {
	return selectValue[string](ctx, r.store, `
		SELECT argMax(paired_column, at)
		FROM (SELECT toString(job) AS job, at FROM `+currentEvents+` WHERE event = 'counted' AND `+inScope+`) AS counted
		INNER JOIN (SELECT job, pairing FROM jobs WHERE pairing != '') AS paired USING (job)
		INNER JOIN (SELECT pairing, paired_column FROM pairings) AS known USING (pairing)`, scope.args()...)
}

// TotalsPairing returns the id of the pairing that a scope's totals have, or "".
func (r Corpora) TotalsPairing(ctx context.Context, scope Scope) (string, error) {
	return selectValue[string](ctx, r.store, "SELECT any(pairing) FROM current_totals WHERE "+inScope, scope.args()...)
}

// PairedCell is a cell of the column that an entity is paired by.
type PairedCell struct {
	ID      uint64 `ch:"id"`
	Text    string `ch:"text"`
	Type    string `ch:"type"`
	Culture string `ch:"culture"`
	Joined  string `ch:"items"`   // With a byte between them that UTF-8 never has. The driver is slow at reading a million items as arrays.
	Choices string `ch:"choices"` // The entity's cell in the column of that name.
}

// Items returns those of the cell, which is its own only item unless it is a list.
func (c PairedCell) Items() []string {
	return strings.Split(c.Joined, "\xFF")
}

// PairedCells returns a column's cells that are not empty, for the entities that have a spelling in a language.
func (r Benchmarks) PairedCells(ctx context.Context, benchmark, lang, column string) ([]PairedCell, error) {
	return selectAll[PairedCell](ctx, r.store, `
		WITH caravan_column_cell(@column, country, source, extra) AS cell
		SELECT caravan_cell_id(text, cell) AS id, text, type, culture, arrayStringConcat(caravan_items(cell), char(0xFF)) AS items, extra['choices'] AS choices
		FROM (SELECT * FROM entities WHERE benchmark = @benchmark AND lang = @lang) AS e
		LEFT JOIN (SELECT id AS entity_id, extra FROM extra_columns WHERE benchmark = @benchmark) AS extras USING (entity_id)
		WHERE items != ''`, ch.Named("benchmark", benchmark), ch.Named("lang", lang), ch.Named("column", column))
}

// CountryNames returns each country's names in a language, by each of its names in English or in that language, in lower case.
func (r Benchmarks) CountryNames(ctx context.Context, lang string) (map[string][]string, error) {
	return selectValue[map[string][]string](ctx, r.store, `
		WITH
			known AS (SELECT code, name FROM country_names WHERE lang = 'en' OR lang = $1),
			aliased AS (SELECT code, alias FROM country_aliases FINAL INNER JOIN known ON known.name = country)
		SELECT CAST(groupArray((key, names)), 'Map(String, Array(String))')
		FROM (
			SELECT lowerUTF8(given.name) AS key, arraySort(groupUniqArray(own.name)) AS names
			FROM (SELECT * FROM known UNION ALL SELECT * FROM aliased) AS given
			INNER JOIN (SELECT code, name FROM country_names WHERE lang = $1) AS own USING (code)
			GROUP BY key)`, lang)
}

// PairCounts is the pairs that occur in some documents. Its slices are parallel.
type PairCounts struct {
	Pair                               []uint32 // Places in the job's pairing, from 1.
	Documents, Sentences               []uint32
	DocumentsAliases, SentencesAliases []uint32 // The same, if an alias is a mention too.
}

// Piece is what the pairs of a long document are counted from: the mentions that end in one piece of it, and where its sentences end.
// Positions are those of matcher.Mention. The three slices of mentions are parallel.
type Piece struct {
	Length       int32
	Names        []uint32
	Starts, Ends []int32
	SentenceEnds []int32
}

// CutDocument is a long document, whose pieces are in consecutive block rows.
type CutDocument struct {
	Attempt uint64 `ch:"attempt"`
	First   uint32 `ch:"first"`
	Last    uint32 `ch:"last"`
}

// CutDocuments returns those of some shards. It also says of each shard whether all its blocks are there.
func (r Blocks) CutDocuments(ctx context.Context, shards []Shard) (byAttempt map[uint64][]CutDocument, isWhole map[uint64]bool, err error) {
	rows, err := selectAll[struct {
		CutDocument
		Cut    uint64 `ch:"cut"`
		Blocks uint32 `ch:"blocks"`
	}](ctx, r.store, `
		SELECT attempt, cut, min(block) AS first, max(block) AS last, toUInt32(uniqExactIf(block, block < @blocks[indexOf(@attempts, attempt)])) AS blocks
		FROM block_counts WHERE has(@batches, batch) AND has(@attempts, attempt) GROUP BY attempt, cut`, shardArgs(shards)...)
	byAttempt, isWhole = map[uint64][]CutDocument{}, map[uint64]bool{}
	stored := map[uint64]uint32{}
	for _, row := range rows {
		if stored[row.Attempt] += row.Blocks; row.Cut > 0 {
			byAttempt[row.Attempt] = append(byAttempt[row.Attempt], row.CutDocument)
		}
	}
	for _, shard := range shards {
		isWhole[shard.Attempt] = stored[shard.Attempt] == shard.Blocks
	}
	return byAttempt, isWhole, err
}

// Pieces returns those of a document that are stored, in order.
func (r Blocks) Pieces(ctx context.Context, batch uint64, d CutDocument) ([]Piece, error) {
	return selectAll[Piece](ctx, r.store, `
		SELECT piece_length AS Length, mention_name AS Names, mention_start AS Starts, mention_end AS Ends, sentence_ends AS SentenceEnds
		FROM block_counts WHERE batch = ? AND attempt = ? AND block BETWEEN ? AND ? ORDER BY block LIMIT 1 BY block`, batch, d.Attempt, d.First, d.Last)
}
