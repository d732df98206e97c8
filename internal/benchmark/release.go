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
	"time"

	"caravan/internal/base/web"
)

const (
	// Camel2 is the name under which the authors' release is downloaded.
	Camel2 = "camel2"
	// Camel2URL is that release at the pinned commit.
	Camel2URL = "https://github.com/tareknaous/camel2/archive/" + camel2Commit + ".zip"

	camel2Commit    = "55baf3f"
	maxArchiveBytes = 256 << 20
)

// Download returns a folder in the cache that holds the release, fetching the zip archive at url the first time.
func Download(ctx context.Context, url, cache string) (string, error) {
	dir := filepath.Join(cache, Camel2+"-"+camel2Commit)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	slog.Info("downloading CAMeL-2, by Tarek Naous and Wei Xu (MIT licence)", "from", url)
	release, err := fetchArchive(ctx, url, web.DefaultPatience)
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", url, err)
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, Camel2+"-download-")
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
	top, err := fs.Glob(archive, "*/"+camel2Entities)
	if err != nil || len(top) != 1 {
		return nil, fmt.Errorf("the archive has no %s folder", camel2Entities)
	}
	return fs.Sub(archive, filepath.Dir(top[0]))
}
