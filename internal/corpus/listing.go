package corpus

import (
	"cmp"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"caravan/internal/base/packing"
)

const globMarks = "*?[{"

// listedFile is what a server says of a file.
type listedFile struct {
	Path    string
	Version string `json:"oid"`
	Size    int64
	Type    string
}

// choose returns the files that a pattern names, in order: a file, those that a glob matches, or the corpus files under a folder.
func choose(pattern string, listed []listedFile) (chosen []listedFile, err error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	folder := strings.TrimSuffix(pattern, "/") + "/"
	for _, file := range listed {
		inFolder := pattern == "" || strings.HasPrefix(file.Path, folder)
		switch {
		case file.Type == "directory", strings.HasSuffix(file.Path, "/"):
		case file.Path == pattern:
			return []listedFile{file}, nil
		case strings.Count("/"+file.Path, "/.") > strings.Count("/"+pattern, "/."): // Hidden.
		case inFolder && !isShardName(path.Base(file.Path)):
			leftOut(file.Path)
		case inFolder, doublestar.MatchUnvalidated(pattern, file.Path):
			chosen = append(chosen, file)
		}
	}
	if len(chosen) == 0 {
		return nil, errNoShard
	}
	slices.SortFunc(chosen, func(a, b listedFile) int { return cmp.Compare(a.Path, b.Path) })
	return chosen, nil
}

var errNoShard = fmt.Errorf("holds no corpus file (.json, .jsonl, .ndjson, .txt, .wet or .parquet, plain or with %s)", packing.Readable())

func isShardName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return formatOf(name) != "" && !slices.Contains([]string{"readme", "license", "licence", "dataset_info", "dataset_infos"}, stem)
}

func leftOut(path string) {
	slog.Warn("left out a file that is not named like a corpus shard", "file", path)
}

// fixedStart returns a pattern up to its first wildcard.
func fixedStart(pattern string) string {
	if i := strings.IndexAny(pattern, globMarks+`\`); i >= 0 {
		return pattern[:i]
	}
	return pattern
}
