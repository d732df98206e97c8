// Package testenv finds what tests need from outside the repository. A test
// whose need is not met skips on a laptop and fails in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root is the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

func lacking(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// Shared returns a path under ../shared/data, the public data that is kept out of the repository.
func Shared(t testing.TB, path ...string) string {
	t.Helper()
	return filepath.Join(Path(t, filepath.Join(Root(), "..", "shared", "data")), filepath.Join(path...))
}

// Path returns a path that a test cannot do without.
func Path(t testing.TB, path string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		lacking(t, err)
	}
	return path
}

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lacking(t, err)
	}
	return path
}

// Heavy skips a test under -short, which is for the quick ones that need no model or Java.
func Heavy(t testing.TB, needs string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs " + needs)
	}
}

// Slow skips a test under -short, since it takes more than a few seconds of a core.
func Slow(t testing.TB) {
	t.Helper()
	Heavy(t, "more time")
}

// Seeds is how many of a property test's seeds to try: all of them, or under -short an eighth.
func Seeds(all uint64) uint64 {
	if testing.Short() {
		return all / 8
	}
	return all
}

// IsLong reports whether LONG is set, as it is by `make test-long`.
func IsLong() bool { return os.Getenv("LONG") != "" }

// Long skips a long run of a real model or of a fault, unless IsLong.
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("`make test-long` runs this")
	}
}

// Cache is the cache folder that commands use.
func Cache(t testing.TB) string {
	t.Helper()
	if cache := os.Getenv("CARAVAN_CACHE"); cache != "" {
		return cache
	}
	cache, err := os.UserCacheDir()
	Must(t, err)
	return filepath.Join(cache, "caravan")
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write creates a file, and the folders above it, and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
