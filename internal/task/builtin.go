package task

import (
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Builtin returns the tasks that come with caravan, by name.
var Builtin = sync.OnceValue(func() (tasks Catalog) {
	paths, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	for _, path := range paths {
		text, _ := builtinFiles.ReadFile(path)
		t, err := Parse(string(text))
		if err != nil {
			panic(fmt.Errorf("%s: %w", path, err)) // The files are part of the binary.
		}
		tasks = append(tasks, t)
	}
	return tasks
})

// Catalog is tasks in order of name.
type Catalog []*Task

// Named returns the task of a name, or nil.
func (c Catalog) Named(name string) *Task {
	if i := slices.IndexFunc(c, func(t *Task) bool { return t.Name == name }); i >= 0 {
		return c[i]
	}
	return nil
}

// With returns the catalog with a task added, or in place of the one of its name.
func (c Catalog) With(t *Task) Catalog {
	with := append(slices.DeleteFunc(slices.Clone(c), func(other *Task) bool { return other.Name == t.Name }), t)
	slices.SortFunc(with, func(a, b *Task) int { return strings.Compare(a.Name, b.Name) })
	return with
}

// IsPath reports whether what was given for a task is a file, since no name has a dot or a slash.
func IsPath(given string) bool { return strings.ContainsAny(given, "./"+string(filepath.Separator)) }

// Find returns the task that a name or a file's path stands for.
func (c Catalog) Find(given string) (*Task, error) {
	if IsPath(given) {
		t, err := Read(given)
		if err != nil {
			return nil, err
		}
		if err := t.checkReleased(); err != nil {
			return nil, fmt.Errorf("%s: %w", given, err)
		}
		return t, nil
	}
	if t := c.Named(given); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("--task takes %s, or the path of a task file, not %q", strings.Join(c.Names(), ", "), given)
}

// Names lists them.
func (c Catalog) Names() (names []string) {
	for _, t := range c {
		names = append(names, t.Name)
	}
	return names
}
