package source

import (
	"github.com/kascade/kascade/internal/workspace"
)

// ConfigFile is the name of kascade's own config file. That file is never read as a manifest.
const ConfigFile = ".kascade.yaml"

func (b *Builder) excludes(child workspace.Child) bool {
	switch {
	case child.Name == ConfigFile:
		return true
	case child.IsLink:
		return b.Excludes(child.Path, child.IsFolder)
	}
	return b.Exclude != nil && b.Exclude(child.Resolved, child.IsFolder)
}

// Excludes reports whether the user has excluded a path. For a symbolic link it tests the link's own path, and not the
// target.
func (b *Builder) Excludes(path string, isFolder bool) bool {
	if b.Exclude == nil {
		return false
	}
	return b.Exclude(workspace.InResolvedFolder(b.files.Files(), workspace.Absolute(path)), isFolder)
}

// Skips reports whether a resolved path is excluded, or is the output folder, the cache or a file of [Options.Pipeline].
func (b *Builder) Skips(path string, isFolder bool) bool {
	return b.unread[path] || b.Exclude != nil && b.Exclude(path, isFolder)
}
