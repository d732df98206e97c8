// Package version says which caravan this is.
package version

import (
	"runtime"
	"runtime/debug"
	"slices"
)

// release is set by `make dist`.
var release string

// String returns the release, or else the version that Go derived from the commit, or else "(devel)".
func String() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}

// Libraries names Go and the modules that results pass through, with their versions.
func Libraries() string {
	all := runtime.Version()
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if slices.Contains([]string{"github.com/twmb/franz-go", "github.com/ClickHouse/clickhouse-go/v2", "golang.org/x/text", "gonum.org/v1/plot"}, module.Path) {
				all += ", " + module.Path + " " + module.Version
			}
		}
	}
	return all
}
