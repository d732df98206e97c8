// Package corpus finds the shards of a corpus and reads their documents.
package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sys/unix"

	"caravan/internal/base/web"
)

// Source is one shard: a file, a URL, an object in a bucket, a stream or a Kafka topic.
type Source struct {
	Name string // Identifies it in a manifest. It holds no secret.
	Size int64  // In bytes as stored; 0 if unknown.
	// Stream marks standard input and pipes. They can be read only once, and
	// their name says nothing of their content.
	Stream bool
	Topic  string // Of a source that is one.

	TextSize int64 // About how much text it holds, if that is published.

	url      string
	token    string
	web      *web.Client
	bucket   *bucket
	registry *registry // Of a topic, if one is set.
	version  string    // A fingerprint that is known without asking.

}

// Stdin is the argument that means standard input.
const Stdin = "-"

// Expand turns arguments into sources, in the order given and by name within a
// folder, glob or public corpus. An argument that gives none is an error.
func Expand(ctx context.Context, args []string, lang string, hub Hub) ([]Source, error) {
	var sources []Source
	seen := map[string]bool{}
	for _, arg := range args {
		found, err := expand(ctx, arg, lang, hub)
		if err != nil {
			return nil, err
		}
		for _, source := range found {
			if !seen[source.Name] {
				seen[source.Name], sources = true, append(sources, source)
			}
		}
	}
	return sources, nil
}

func expand(ctx context.Context, arg, lang string, hub Hub) ([]Source, error) {
	scheme, rest, _ := strings.Cut(arg, ":")
	switch {
	case arg == Stdin:
		return []Source{{Name: Stdin, Stream: true}}, nil
	case scheme == "http" || scheme == "https":
		source, err := hub.source(arg)
		return []Source{source}, err
	case scheme == "mc4" && rest != "":
		if rest != lang {
			slog.Warn("the corpus's language differs from --lang", "corpus", arg, "lang", lang)
		}
		return hub.mc4(rest)
	case scheme == "kafka" && rest != "":
		registry, err := hub.registry()
		return []Source{{Name: arg, Topic: rest, registry: registry}}, err
	case strings.HasPrefix(arg, ListScheme) && rest != "":
		return hub.listed(ctx, rest, lang)
	case scheme == "fineweb2" && rest != "":
		return about(arg)(hub.dataset(ctx, "hf://datasets/HuggingFaceFW/fineweb-2/data/"+rest+"/train/*.parquet"))
	case strings.HasPrefix(arg, "hf://"):
		return about(arg)(hub.dataset(ctx, arg))
	case strings.HasPrefix(arg, s3Scheme):
		return about(arg)(hub.objects(ctx, arg))
	}

	paths := []string{arg}
	if _, err := os.Lstat(arg); err != nil && strings.ContainsAny(arg, globMarks) {
		if paths, err = doublestar.FilepathGlob(arg, doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden()); err != nil {
			return nil, fmt.Errorf("the pattern %s: %w", arg, err)
		}
		slices.Sort(paths)
	}
	var sources []Source
	for _, path := range paths {
		found, err := local(path, nil)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	if len(sources) == 0 {
		return about(arg)(nil, errNoShard)
	}
	return sources, nil
}

// about makes an argument the subject of an error.
func about(arg string) func([]Source, error) ([]Source, error) {
	return func(sources []Source, err error) ([]Source, error) {
		if err != nil {
			return nil, fmt.Errorf("%s %w", arg, err)
		}
		return sources, nil
	}
}

// local returns a file, or the corpus files under a folder. It follows links;
// parents is the folders that it came through, to notice a circle.
func local(path string, parents []fs.FileInfo) ([]Source, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the corpus: %w", err)
	case len(parents) > 0 && !info.IsDir() && (!info.Mode().IsRegular() || !isShardName(info.Name())):
		leftOut(path)
		return nil, nil
	case info.Mode().IsRegular():
		// The file's own name is kept, since a link in a download cache has the only meaningful one.
		dir, err := filepath.Abs(filepath.Dir(path))
		if err == nil {
			dir, err = filepath.EvalSymlinks(dir)
		}
		stream := strings.HasPrefix(path, "/dev/fd/") || path == "/dev/stdin"
		return []Source{{Name: filepath.Join(dir, filepath.Base(path)), Size: info.Size(), Stream: stream}}, err
	case !info.IsDir():
		return []Source{{Name: path, Stream: true}}, nil
	case slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the corpus: %w", err)
	}
	var sources []Source
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		found, err := local(filepath.Join(path, entry.Name()), append(parents, info))
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

// IsGone reports whether a name from a manifest is that of a local file which no longer exists.
func IsGone(name string) bool {
	_, err := os.Stat(name)
	return filepath.IsAbs(name) && errors.Is(err, fs.ErrNotExist)
}

// Version returns the fingerprint that came with the source's listing, or "".
func (s Source) Version() string { return s.version }

// Fingerprint returns a value that changes whenever the content may have, or "" if there is none.
func (s Source) Fingerprint(ctx context.Context) string {
	switch {
	case s.Stream || s.Topic != "" || s.version != "":
		return s.version
	case s.url != "":
		header, _ := head(ctx, s)
		return fingerprint(header)
	}
	// The change time is here because copying tools restore the modification time.
	var stat unix.Stat_t
	if err := unix.Stat(s.Name, &stat); err != nil {
		return ""
	}
	return fmt.Sprintf("%d %d %d", stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
}

// AskSize returns Size, asking a URL's server if need be.
func (s Source) AskSize(ctx context.Context) int64 {
	if s.Size == 0 && s.url != "" {
		_, s.Size = head(ctx, s)
	}
	return s.Size
}

// open returns the bytes as stored, and their fingerprint.
func (s Source) open(ctx context.Context) (io.ReadCloser, string, error) {
	switch {
	case s.Name == Stdin:
		return io.NopCloser(os.Stdin), "", nil
	case s.Topic != "":
		return nil, "", errors.New("a topic is no file")
	case s.url != "":
		return openDownload(ctx, s)
	}
	fingerprint := s.Fingerprint(ctx)
	file, err := os.Open(s.Name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, "", pathErr.Err
	}
	return file, fingerprint, err
}
