// Package release says which release of Flowledger is running.
package release

import "runtime/debug"

const module = "github.com/flowledger/flowledger"

// version is set by scripts/release.
var version string

// Version is the release's, whether Flowledger is the program or one of its dependencies.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
