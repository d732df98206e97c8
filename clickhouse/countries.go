package clickhouse

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed" // For the countries' names.
	"io"
	"strings"
	"sync"

	"caravan/internal/base/digest"
)

// Each line of these has a language, a code and a name. The second has the usual names that CLDR lacks, and places whose names hold a country's.
var (
	//go:embed countries/cldr.tsv.gz
	cldrNames []byte
	//go:embed countries/model-written.tsv
	addedNames string
)

// countryNames is a table that comes with caravan, and so is made anew when its files change.
var countryNames = sync.OnceValue(func() definition {
	const create = `CREATE OR REPLACE TABLE country_names
		(lang LowCardinality(String), code LowCardinality(String), name String, source LowCardinality(String))
		ENGINE = MergeTree ORDER BY (lang, code, name) SETTINGS ` + synced + `
		COMMENT 'One row per name that a reply can give a country. English ones count in every language. A code is CLDR\'s, or for a part of a country that country\'s code and a suffix. To add a name, insert it into country_aliases.'`
	return definition{Name: "country_names", Kind: tableKind, create: create, Digest: digest.Of(create, string(cldrNames), addedNames)}
})

func (s *Store) fillCountryNames(ctx context.Context) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(cldrNames))
	if err != nil {
		return err
	}
	cldr, err := io.ReadAll(unpacked)
	if err != nil {
		return err
	}
	var rows [][]any
	for source, table := range map[string]string{"CLDR": string(cldr), "model-written": addedNames} {
		for line := range strings.Lines(table) {
			cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			rows = append(rows, []any{cells[0], cells[1], cells[2], source})
		}
	}
	return insert(ctx, s, "country_names (lang, code, name, source)", rows, asIs)
}
