package corpus

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Referable returns an error unless another process could find the source by its name alone.
func (s Source) Referable() error {
	switch {
	case s.Stream || s.Topic != "":
		return errors.New("only this command can read it")
	case s.bucket != nil || s.url == "":
		return nil
	}
	if parsed, _ := url.Parse(s.url); parsed.User != nil || parsed.RawQuery != "" { // It has been parsed before.
		return errors.New("its URL has a password or a query, which may be a secret and so cannot go into a Kafka record")
	}
	return nil
}

// Places is where a counter may read, with its own credentials.
type Places struct {
	Hub     Hub
	Allowed []string // Folders, and the starts of URLs, s3:// and hf:// names, which end between two parts of a path.
	Own     []Source // Those that this process was given to count.
}

// ErrNotAllowed is the error of a source outside the places.
var ErrNotAllowed = errors.New("it is in none of the places that the counter's count.allow lists")

// Find returns the source that has a name.
func (p Places) Find(ctx context.Context, name string) (Source, error) {
	if i := slices.IndexFunc(p.Own, func(s Source) bool { return s.Name == name }); i >= 0 {
		return p.Own[i], nil
	}
	if !strings.Contains(name, "://") || filepath.IsAbs(name) {
		return p.findFile(name)
	}
	// A server may read an escaped dot or slash as the real one.
	unescaped, err := url.PathUnescape(name)
	if strings.HasPrefix(name, s3Scheme) {
		unescaped, err = name, nil
	}
	climbs := err != nil || strings.Contains(unescaped, "/..") || strings.Contains(unescaped, `\`)
	if climbs || !slices.ContainsFunc(p.Allowed, func(place string) bool { return isUnder(name, strings.Replace(place, "hf://", p.Hub.Endpoint+"/", 1)) }) {
		return Source{}, ErrNotAllowed
	}
	if strings.HasPrefix(name, s3Scheme) {
		return p.Hub.object(ctx, name)
	}
	return p.Hub.source(name)
}

// findFile goes by where links lead. Of a path outside the places, it does not say whether it exists.
func (p Places) findFile(name string) (Source, error) {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		target = filepath.Clean(name)
	}
	if !slices.ContainsFunc(p.Allowed, func(place string) bool {
		folder, err := filepath.EvalSymlinks(place)
		if err == nil {
			folder, err = filepath.Abs(folder)
		}
		return err == nil && isUnder(target, folder)
	}) {
		return Source{}, ErrNotAllowed
	}
	if info, err := os.Stat(target); err != nil {
		return Source{}, fmt.Errorf("the counter cannot find it: %w", errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return Source{}, errors.New("it is not a file")
	}
	return Source{Name: name}, nil
}

func isUnder(name, place string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(place, "/")+"/")
}
