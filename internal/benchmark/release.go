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
type Release struct {
	Name, Repository, Commit, Credit string
	Folder                           string   // One that its archive must have.
	Files                            []string // Those to fetch, if not the whole repository.
}

// Releases is those that can be loaded by name.
var Releases = []Release{
	{"camel2", "tareknaous/camel2", "55baf3f", "CAMeL-2, by Tarek Naous and Wei Xu (MIT licence)", entitiesFolder, nil},
	{"camel", "tareknaous/camel", "fd8035e7c3974d6c179ea3a02fd4cb75afdb6476", "CAMeL, by Naous, Ryan, Ritter and Xu (MIT licence)", entitiesFolder, nil},
	{"camellia", "tareknaous/camellia", "35dddfb8f6ac718ba54ecd4e817a6e3eb95db890", "Camellia, by Naous and others (MIT licence)", entitiesFolder, nil},
	{worldCuisines, "worldcuisines/worldcuisines", "d4d1c4446f468877c06bbf4e516bbe44993246d0", "WorldCuisines, by Winata and others (Apache-2.0 licence)", "", []string{dishesFile, titlesFile}},
	{bear, "lm-pub-quiz/BEAR", "3818fdc029d335b603631255c135d2a87b0bd24d", "BEAR, by Wiland, Ploner and Akbik (CC BY-SA 4.0)", "BEAR", nil},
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

// URL is that of its zip archive, or of the folder that has its Files.
func (r Release) URL() string {
	if r.Files != nil {
		return "https://raw.githubusercontent.com/" + r.Repository + "/" + r.Commit
	}
	return "https://github.com/" + r.Repository + "/archive/" + r.Commit + ".zip"
}

// Download returns a folder in the cache that holds the release, fetching it from url the first time.
func (r Release) Download(ctx context.Context, url, cache string) (string, error) {
	dir := filepath.Join(cache, r.Name+"-"+r.Commit[:7])
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	slog.Info("downloading "+r.Credit, "from", url)
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, r.Name+"-download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if r.Files != nil {
		err = fetchFiles(ctx, url, r.Files, scratch)
	} else {
		err = fetchArchive(ctx, url, r.Folder, scratch)
	}
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", url, err)
	}
	if err := os.Rename(scratch, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return dir, nil
}

func fetch(ctx context.Context, url string) (body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	client := web.New(web.Config{Service: "the server", Patience: web.DefaultPatience, MustBeUp: true, Timeout: 30 * time.Minute})
	err = client.Retry(ctx, []string{web.Origin(url)}, func(string) (err error) {
		body, _, err = client.Fetch(request, maxArchiveBytes)
		return err
	})
	return body, err
}

func fetchFiles(ctx context.Context, url string, files []string, dir string) error {
	for _, file := range files {
		body, err := fetch(ctx, url+"/"+file)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(file)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file), body, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// fetchArchive unpacks what is in the archive's one top folder.
func fetchArchive(ctx context.Context, url, needed, dir string) error {
	body, err := fetch(ctx, url)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return err
	}
	top, err := fs.Glob(archive, "*/"+needed)
	if err != nil || len(top) != 1 {
		return fmt.Errorf("the archive has no %s folder", needed)
	}
	release, err := fs.Sub(archive, filepath.Dir(top[0]))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, release)
}
