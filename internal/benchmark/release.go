package benchmark

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/web"
)

const maxArchiveBytes = 256 << 20

// Release is a published benchmark, at a pinned commit.
type Release struct{ Name, Commit, Credit string }

// Releases is those that can be loaded by name. All are under the MIT licence.
var Releases = []Release{
	{"camel2", "55baf3f", "CAMeL-2, by Tarek Naous and Wei Xu"},
	{"camel", "fd8035e7c3974d6c179ea3a02fd4cb75afdb6476", "CAMeL, by Naous, Ryan, Ritter and Xu"},
	{"camellia", "35dddfb8f6ac718ba54ecd4e817a6e3eb95db890", "Camellia, by Naous and others"},
}

// ReleaseNamed returns the release that a name is of, or nil. One of Camellia's benchmarks is of Camellia.
func ReleaseNamed(name string) *Release {
	if slices.ContainsFunc(camelliaParts(""), func(p part) bool { return p.name == name }) {
		name, _, _ = strings.Cut(name, "-")
	}
	if i := slices.IndexFunc(Releases, func(r Release) bool { return r.Name == name }); i >= 0 {
		return &Releases[i]
	}
	return nil
}

// URL is that of its zip archive.
func (r Release) URL() string {
	return "https://github.com/tareknaous/" + r.Name + "/archive/" + r.Commit + ".zip"
}

// Download returns a folder in the cache that holds the release, fetching the zip archive at url the first time.
func (r Release) Download(ctx context.Context, url, cache string) (string, error) {
	dir := filepath.Join(cache, r.Name+"-"+r.Commit[:7])
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	slog.Info("downloading "+r.Credit+" (MIT licence)", "from", url)
	release, err := fetchArchive(ctx, url, web.DefaultPatience)
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", url, err)
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, r.Name+"-download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if err := os.CopyFS(scratch, release); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", url, err)
	}
	if err := os.Rename(scratch, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return dir, nil
}

// fetchArchive returns what is in the archive's one top folder.
func fetchArchive(ctx context.Context, url string, patience time.Duration) (fs.FS, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	var body []byte
	client := web.New(web.Config{Service: "the server", Patience: patience, MustBeUp: true, Timeout: 30 * time.Minute})
	err = client.Retry(ctx, []string{web.Origin(url)}, func(string) (err error) {
		body, _, err = client.Fetch(request, maxArchiveBytes)
		return err
	})
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return nil, err
	}
	top, err := fs.Glob(archive, "*/"+entitiesFolder)
	if err != nil || len(top) != 1 {
		return nil, fmt.Errorf("the archive has no %s folder", entitiesFolder)
	}
	return fs.Sub(archive, filepath.Dir(top[0]))
}
