package flux

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// maxFiles limits the number of files that an ArtifactGenerator may copy into one artifact.
const maxFiles = 100_000

const wildcards = "*?[]"

// copyOperation is one entry of an artifact's copy list.
type copyOperation struct {
	Source artifact
	// From is a path or pattern in the source, and To is a path in the artifact. If To ends in a slash, a file is copied
	// into that folder.
	From, To string
	Exclude  []string
	// Merges is set if a copied YAML file is merged into the file that is already at its destination.
	Merges bool
}

// apply adds the files that the operation copies to the listing. It follows source-watcher, the controller of
// ArtifactGenerators.
func (c copyOperation) apply(sources deploy.Sources, files listing) error {
	available, err := c.Source.list(sources, fixedPart(c.From))
	if err != nil {
		return err
	}
	matched := false
	for _, name := range available.names() {
		to, isMatch := c.destination(name, files)
		if matched = matched || isMatch; to == "" || c.excludes(name) {
			continue
		}
		// A file is merged only if From matches the file itself. If From matches a folder around it, the file overwrites.
		if direct, _ := path.Match(deploy.CleanPath(c.From), name); c.Merges && direct {
			files[to] = slices.Concat(files[to], available[name])
		} else {
			files[to] = available[name]
		}
	}
	if !matched {
		return diag.Errorf("the ArtifactGenerator copies %s, which matches no file; correct the path", c.From)
	}
	if len(files) > maxFiles {
		return diag.Errorf("the ArtifactGenerator copies more than %d files; narrow its patterns", maxFiles)
	}
	return nil
}

// destination returns where a file of the source goes, if the operation matches it.
func (c copyOperation) destination(name string, files listing) (to string, matches bool) {
	from, to := deploy.CleanPath(c.From), deploy.CleanPath(c.To)
	if !strings.ContainsAny(from, wildcards) {
		rest, _ := workspace.Within(from, name)
		if rest == "." && !strings.HasSuffix(c.To, "/") && !files.hasFolder(to) {
			return to, true
		}
		return path.Join(to, path.Base(from), rest), true
	}
	// In From, ** matches one segment of a path, just as * does. A matching folder is copied with everything in it, so the
	// pattern is compared with only the first segments of the name. For example, apps/* matches apps/web/a.yaml.
	segments, depth := strings.Split(name, "/"), strings.Count(from, "/")+1
	if matches, _ = path.Match(from, path.Join(segments[:min(depth, len(segments))]...)); !matches {
		return "", false
	}
	if folder, isContent := strings.CutSuffix(from, "/**"); isContent {
		name = strings.TrimPrefix(name, folder+"/")
	}
	return path.Join(to, name), true
}

// excludes reports whether an Exclude pattern matches a file, or a copied folder that holds the file.
func (c copyOperation) excludes(name string) bool {
	base := fixedPart(c.From)
	for at := name; at == name || at != base && at != "."; at = path.Dir(at) {
		rest, _ := workspace.Within(base, at)
		if slices.ContainsFunc(c.Exclude, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, at) || rest != "." && doublestar.MatchUnvalidated(pattern, rest) ||
				!strings.Contains(pattern, "/") && doublestar.MatchUnvalidated(pattern, path.Base(at))
		}) {
			return true
		}
	}
	return false
}

// fixedPart returns the folders before a pattern's first wildcard: apps/*/base gives apps. A path with no wildcard is
// returned whole.
func fixedPart(pattern string) string {
	if strings.ContainsAny(pattern, wildcards) {
		pattern, _ = workspace.SplitGlob(pattern)
	}
	return deploy.CleanPath(pattern)
}
