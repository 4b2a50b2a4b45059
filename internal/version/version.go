// Package version holds the program's version.
package version

import "runtime/debug"

// Version is the release, and the tag of its images. The linker overrides it; see the Makefile.
var Version = "v0.1.0"

// `go install MODULE@VERSION` passes nothing to the linker, so the version then comes from the build information. Only
// such a build has a module checksum. A build in a checkout has none.
func init() {
	if build, found := debug.ReadBuildInfo(); found && build.Main.Sum != "" {
		Version = build.Main.Version
	}
}
