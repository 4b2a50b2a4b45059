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

// maxFiles bounds an artifact that is put together from copies.
const maxFiles = 100_000

const wildcards = "*?[]"

// copyOperation is one entry of an artifact's copy list.
type copyOperation struct {
	Source artifact
	// From is a path or pattern in the source, and To a path in the artifact. A final slash counts.
	From, To string
	Exclude  []string
	// Merges is set if a YAML file is merged into the one that is there.
	Merges bool
}

// apply adds the files that the operation copies, as source-watcher does.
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
		// Only a file that is itself matched is merged. One in a matched folder overwrites.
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
	// In a from pattern, ** matches one segment of a path, just as * does. A folder that matches is copied with all that
	// is in it, so only as many segments of the name are compared as the pattern has.
	segments, depth := strings.Split(name, "/"), strings.Count(from, "/")+1
	if matches, _ = path.Match(from, path.Join(segments[:min(depth, len(segments))]...)); !matches {
		return "", false
	}
	if folder, isContent := strings.CutSuffix(from, "/**"); isContent {
		name = strings.TrimPrefix(name, folder+"/")
	}
	return path.Join(to, name), true
}

// excludes reports whether a pattern matches a file, or a copied folder that holds it.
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

// fixedPart returns a pattern's folders up to the first that has a wildcard. A path with no wildcard is returned whole.
func fixedPart(pattern string) string {
	if strings.ContainsAny(pattern, wildcards) {
		pattern, _ = workspace.SplitGlob(pattern)
	}
	return deploy.CleanPath(pattern)
}
