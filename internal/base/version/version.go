// Package version says which caravan this is.
package version

import "runtime/debug"

// release is set by `make dist`.
var release string

// String returns the release, or else the version that Go derived from the commit, or else "(devel)".
func String() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}
