package embedded

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/gzip"

	"caravan/internal/base/filelock"
)

const (
	engineVersion = "26.7.3-stable.1"
	libraryName   = "libchdb.so"
)

// release is one platform's npm package of chDB, and the SHA-256 of the library in it.
// With none, there is only npm's own check of the package against the registry's hash.
type release struct{ npmPackage, checksum string }

var releases = map[string]release{
	"linux/amd64":  {"@chdb/lib-linux-x64-gnu", "36ad4e999882821ef13cf2d0f52c93f48e6ee1b4498b35a201c23ce4b8d15bf5"},
	"linux/arm64":  {npmPackage: "@chdb/lib-linux-arm64-gnu"},
	"darwin/arm64": {npmPackage: "@chdb/lib-darwin-arm64"},
	"darwin/amd64": {npmPackage: "@chdb/lib-darwin-x64"},
}

const ownCopyHint = "set clickhouse.engine (CARAVAN_CLICKHOUSE_ENGINE) to a copy of libchdb, or clickhouse.address to a server"

// FetchEngine returns the path of the pinned libchdb. A wheel has it beside the program. Otherwise it is in the cache folder, and is downloaded the first time.
func FetchEngine(ctx context.Context, cache string) (string, error) {
	if program, err := os.Executable(); err == nil {
		beside := filepath.Join(filepath.Dir(program), libraryName)
		if _, err := os.Stat(beside); err == nil && isInWheel(program) {
			return beside, nil
		}
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	pinned, ok := releases[platform]
	if !ok {
		return "", fmt.Errorf("chDB has no ClickHouse engine for %s: %s", platform, ownCopyHint)
	}
	return pinned.fetch(ctx, filepath.Join(cache, "chdb-"+engineVersion))
}

// isInWheel keeps a program that lies in a shared folder, such as /tmp, from loading whatever library someone has put there.
func isInWheel(program string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(program), "..", "py.typed"))
	return err == nil
}

func (r release) fetch(ctx context.Context, dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("cannot use the cache folder: %w", err)
	}
	library := filepath.Join(dir, libraryName)
	isThere := func() bool {
		_, err := os.Stat(library)
		return err == nil
	}
	return library, filelock.Once(ctx, filepath.Join(dir, "fetch.lock"), isThere, func() error { return r.download(ctx, dir) })
}

func (r release) download(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("npm"); err != nil {
		return fmt.Errorf("npm is needed once, to download the ClickHouse engine, and is not on PATH: install Node.js, or %s", ownCopyHint)
	}

	scratch := filepath.Join(dir, "download")
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	spec := r.npmPackage + "@" + engineVersion
	slog.Info("downloading the ClickHouse engine, once", "package", spec, "to", dir)
	if r.checksum == "" {
		slog.Warn("caravan is untested on this platform, and pins no checksum for its engine: only npm checks the download")
	}
	pack := exec.CommandContext(ctx, "npm", "pack", "--loglevel=error", "--ignore-scripts", spec)
	pack.Dir = scratch
	var complaint strings.Builder
	pack.Stderr = &complaint
	archive, err := pack.Output()
	if err != nil {
		return fmt.Errorf("npm pack %s: %w\n%s", spec, err, complaint.String())
	}
	unpacked := filepath.Join(scratch, libraryName)
	checksum, err := unpack(filepath.Join(scratch, strings.TrimSpace(string(archive))), unpacked)
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", spec, err)
	}
	if r.checksum != "" && checksum != r.checksum {
		return fmt.Errorf("%s in %s has the checksum %s, not the pinned %s", libraryName, spec, checksum, r.checksum)
	}
	return os.Rename(unpacked, filepath.Join(dir, libraryName))
}

// unpack copies the library out of an npm archive and returns its SHA-256.
func unpack(archive, target string) (string, error) {
	in, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer in.Close()
	inflated, err := gzip.NewReader(in)
	if err != nil {
		return "", err
	}
	members := tar.NewReader(inflated)
	for {
		member, err := members.Next()
		if err != nil {
			return "", fmt.Errorf("looking for %s: %w", libraryName, err)
		}
		if filepath.Base(member.Name) == libraryName {
			break
		}
	}
	out, err := os.Create(target)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, sum), members)
	return hex.EncodeToString(sum.Sum(nil)), errors.Join(err, out.Sync(), out.Close())
}
