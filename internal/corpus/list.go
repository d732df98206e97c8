package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"caravan/internal/base/packing"
)

// ListScheme starts a source that is a list of other sources, with one on each line.
const ListScheme = "list:"

const maxListBytes = 256 << 20

var (
	lineEnd    = regexp.MustCompile("\r\n|\r|\n")
	remoteName = regexp.MustCompile(`^(https?|s3|hf)://`)
	urlOrPath  = regexp.MustCompile(`^([a-z][a-z0-9]*://\S+|[\w.=+%@~-]*(/[\w.=+%@~-]*){2,})$`)
	fileOrPath = regexp.MustCompile(`^(\S+|\.{0,2}/.*)$`) // Only a path that starts as one may have spaces.
)

// entryOf returns what a line of a list names, or "" if it is blank or a comment.
func entryOf(line string) string {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	if strings.HasPrefix(line, "#") {
		return ""
	}
	return line
}

// isList reports whether a file's first part has nothing but URLs, paths and the names of shards.
func isList(head []byte) (found bool) {
	if end := bytes.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end] // The rest may be part of a line.
	}
	for line := range bytes.Lines(head) {
		entry := entryOf(string(line))
		if entry == "" {
			continue
		}
		if !urlOrPath.MatchString(entry) && (formatOf(entry) == "" || !fileOrPath.MatchString(entry)) {
			return false
		}
		found = true
	}
	return found
}

// listed returns the sources that one or more lists name, in their order.
func (h Hub) listed(ctx context.Context, arg, lang string) (sources []Source, err error) {
	lists, err := expand(ctx, arg, lang, h)
	if err != nil {
		return nil, err
	}
	for _, list := range lists {
		text, err := readList(ctx, list)
		if err != nil {
			return nil, fmt.Errorf("the list %s: %w", list.Name, err)
		}
		before := len(sources)
		for i, line := range lineEnd.Split(text, -1) {
			found, err := h.entry(ctx, list, entryOf(line), lang)
			if err != nil {
				return nil, fmt.Errorf("the list %s, line %d: %w", list.Name, i+1, err)
			}
			sources = append(sources, found...)
		}
		if len(sources) == before {
			return nil, fmt.Errorf("the list %s names no shard", list.Name)
		}
	}
	return sources, nil
}

// entry returns the sources that one line of a list names.
func (h Hub) entry(ctx context.Context, list Source, entry, lang string) ([]Source, error) {
	if entry == "" {
		return nil, nil
	}
	if list.url != "" && !fileOrPath.MatchString(entry) { // Only its download would show that.
		return nil, errors.New("it is not a URL or a path")
	}
	return expand(ctx, resolve(list, entry), lang, h)
}

func readList(ctx context.Context, list Source) (string, error) {
	stored, _, err := list.open(ctx)
	if err != nil {
		return "", err
	}
	defer stored.Close()
	plain, err := packing.Open(fileName(list.Name), stored)
	if err != nil {
		return "", err
	}
	defer plain.Close()
	text, err := io.ReadAll(io.LimitReader(withoutBOM(plain), maxListBytes+1))
	switch {
	case err != nil:
		return "", packing.Damaged(err)
	case len(text) > maxListBytes:
		return "", fmt.Errorf("it is longer than the limit of %d MiB", maxListBytes>>20)
	}
	return string(text), nil
}

// resolve returns the source that a list's entry stands for. A path in a list on a server is always on that server.
func resolve(list Source, entry string) string {
	switch {
	case remoteName.MatchString(entry):
		return entry
	case list.url != "":
		scheme, rest, _ := strings.Cut(fileName(list.Name), "://")
		host, file, _ := strings.Cut(rest, "/")
		return scheme + "://" + host + join(path.Dir("/"+file), entry)
	case list.Stream:
		folder, _ := filepath.Abs(".") // If that fails, so does opening the entry.
		return join(folder, entry)
	}
	return join(filepath.Dir(list.Name), entry)
}

// join takes a path from a folder. A path that starts with the folder's last two or more parts is taken from above those,
// as Common Crawl means the lines of crawl-data/CC-MAIN-2024-10/wet.paths.gz, which start with crawl-data/CC-MAIN-2024-10.
func join(folder, entry string) string {
	if path.IsAbs(entry) {
		return entry
	}
	parts := strings.Split(folder, "/")
	for kept := len(parts) - 2; kept > 0; kept-- {
		if isUnder(entry, path.Join(parts[kept:]...)) {
			return path.Join("/", path.Join(parts[:kept]...), entry)
		}
	}
	return path.Join(folder, entry)
}
