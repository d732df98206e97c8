// Package localmodel sets up the Python environment of modelserver/, and runs it.
package localmodel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/base/filelock"
	"caravan/modelserver"
)

// Environment is a virtual environment with the pinned requirements, and the server's source.
type Environment struct{ Python, source string }

// Prepare returns the environment in the cache folder, building what is missing with the interpreter python.
func Prepare(ctx context.Context, cache, python string, torch Torch) (Environment, error) {
	cache, err := filepath.Abs(cache)
	if err == nil {
		err = os.MkdirAll(cache, 0o755)
	}
	if err != nil {
		return Environment{}, fmt.Errorf("cannot use the cache folder: %w", err)
	}
	source := filepath.Join(cache, "modelserver-"+digestOf("*.txt", "*/*"))
	if err := buildOnce(ctx, source, source, func() error { return os.CopyFS(source, modelserver.Files) }); err != nil {
		return Environment{}, err
	}
	venv := filepath.Join(cache, "venv-"+digestOf("*.txt"))
	forCPU := torch.isForCPU() && !exists(filepath.Join(venv, completeMark)) // The usual build runs on a CPU too.
	if forCPU {
		venv += "-cpu"
	}
	env := Environment{Python: filepath.Join(venv, "bin", "python"), source: source}
	// The interpreter is a link to the Python that it was made from, which may be gone.
	return env, buildOnce(ctx, venv, env.Python, func() error {
		if _, err := exec.LookPath(python); err != nil {
			return fmt.Errorf("%s (3.11 or later) is needed to run a model here, and is not on PATH: install it, name it in the python setting, or give --url", python)
		}
		if err := run(ctx, python, "-c", `import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed, not " + sys.version.split()[0])`); err != nil {
			return err
		}
		slog.Info("installing torch and transformers, once; this takes a few minutes, and with GPU libraries 6 GB", "to", venv)
		if err := run(ctx, python, "-m", "venv", venv); err != nil {
			return err
		}
		if forCPU {
			if err := torch.installForCPU(ctx, env); err != nil {
				return err
			}
		}
		return env.install(ctx, "requirements.txt")
	})
}

func (e Environment) install(ctx context.Context, requirements string) error {
	return run(ctx, e.Python, "-m", "pip", "install", "--quiet", "--no-cache-dir", "--no-compile", "-r", filepath.Join(e.source, requirements))
}

const completeMark = ".complete"

// buildOnce builds dir afresh, unless an earlier build got to its end and the path that is needed from it is there.
func buildOnce(ctx context.Context, dir, needed string, build func() error) error {
	mark := filepath.Join(dir, completeMark)
	isBuilt := func() bool { return exists(mark) && exists(needed) }
	return filelock.Once(ctx, filepath.Join(filepath.Dir(dir), "python.lock"), isBuilt, func() error {
		// The mark goes first, so that a kill cannot leave it in a folder that is half removed.
		if err := errors.Join(os.RemoveAll(mark), os.RemoveAll(dir)); err != nil {
			return err
		}
		if err := build(); err != nil {
			return err
		}
		return os.WriteFile(mark, nil, 0o644)
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func digestOf(patterns ...string) string {
	var contents []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(modelserver.Files, pattern)
		for _, name := range names {
			content, _ := modelserver.Files.ReadFile(name)
			contents = append(contents, name, string(content))
		}
	}
	return digest.Short(contents...)
}

func run(ctx context.Context, name string, args ...string) error {
	if output, err := exec.CommandContext(ctx, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("setting up the model server's environment with %s: %w\n%s", name, err, tail(string(output)))
	}
	return nil
}

func tail(text string) string { return strings.TrimSpace(text[max(0, len(text)-2000):]) }
