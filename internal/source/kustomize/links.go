package kustomize

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

const linkPrefix = ".kascade-remote-"

// linkInPath matches a path up to the last link in it.
var linkInPath = regexp.MustCompile(`[^\s'"]*` + regexp.QuoteMeta(linkPrefix) + `(\d+)`)

// link stands for a remote base or file that is in the cache. kustomize would fetch an address, so the address is
// replaced with a made-up name, such as .kascade-remote-0. That name leads to the cached copy from any folder.
type link struct {
	reference
	fetched
}

// linkedFiles is a file system in which the made-up name of each [link] leads to its cached copy.
type linkedFiles struct {
	workspace.FS
	links []link
}

// add adds a link, unless it is there already, and returns its made-up name.
func (f *linkedFiles) add(l link) string {
	if !slices.Contains(f.links, l) {
		f.links = append(f.links, l)
	}
	return linkPrefix + strconv.Itoa(slices.Index(f.links, l))
}

// through returns the link that a path goes through, and the rest of the path.
func (f *linkedFiles) through(path string) (l link, rest string, found bool) {
	if len(f.links) == 0 {
		return l, "", false
	}
	match := linkInPath.FindStringSubmatchIndex(path)
	if match == nil {
		return l, "", false
	}
	number, err := strconv.Atoi(path[match[2]:match[3]])
	if rest = strings.TrimLeft(path[match[1]:], `/\`); err != nil || number >= len(f.links) || rest != "" && !filepath.IsLocal(rest) {
		return l, "", false
	}
	return f.links[number], rest, true
}

// holding finds the cached repository that contains a real path. It returns the link to that repository, and the path
// inside it.
func (f *linkedFiles) holding(path string) (l link, rest string, found bool) {
	for _, l := range f.links {
		if rest, inside := workspace.Within(l.Dir, path); inside {
			return l, rest, true
		}
	}
	return link{}, "", false
}

func (f *linkedFiles) follow(path string) string {
	switch l, rest, found := f.through(path); {
	case !found:
		return path
	case l.IsFile:
		return filepath.Join(l.Dir, remote.FileName)
	default:
		return filepath.Join(l.Dir, rest)
	}
}

func (f *linkedFiles) Stat(path string) (workspace.Info, error) { return f.FS.Stat(f.follow(path)) }
func (f *linkedFiles) ReadFile(path string) ([]byte, error)     { return f.FS.ReadFile(f.follow(path)) }

// Resolve follows a link to a cached repository, but not one to a cached file. kustomize refuses a file that resolves to
// a place outside the kustomization's folder.
func (f *linkedFiles) Resolve(path string) string {
	if l, _, found := f.through(path); found && l.IsFile {
		return path
	}
	return f.FS.Resolve(f.follow(path))
}

// address returns the remote address of a path that is in the cache or goes through a link, such as
// https://host/repo//dir?ref=v1. It reports false for any other path.
func (f *linkedFiles) address(path string) (string, bool) {
	l, rest, found := f.holding(f.follow(path))
	if !found || l.IsFile {
		return remote.WithoutCredentials(l.target), found
	}
	origin := l.origin()
	address := remote.WithoutCredentials(origin.Repo)
	if rest != "." {
		address += "//" + filepath.ToSlash(rest)
	}
	if origin.Ref != "" {
		address += "?ref=" + origin.Ref
	}
	return address, true
}

// withAddresses puts addresses in place of the links and the cache's paths in a message.
func (f *linkedFiles) withAddresses(message string) string {
	if len(f.links) == 0 {
		return message
	}
	starts := []string{linkInPath.String()}
	for _, l := range f.links {
		starts = append(starts, regexp.QuoteMeta(l.Dir))
	}
	return regexp.MustCompile(`(?:`+strings.Join(starts, "|")+`)[^\s'":]*`).ReplaceAllStringFunc(message, func(path string) string {
		if l, rest, found := f.through(path); found && filepath.Clean(rest) == filepath.Clean(l.origin().Path) {
			return l.target // the error's line is found by searching the kustomization for this exact text
		}
		if address, found := f.address(path); found {
			return address
		}
		return path
	})
}

// unlink edits the origin annotation that buildMetadata asks for, so that it names the remote repository instead of the
// link.
func (f *linkedFiles) unlink(origin *resource.Origin) {
	for _, field := range []*string{&origin.Path, &origin.ConfiguredIn} {
		if l, rest, found := f.through(*field); found {
			source := new(resource.Origin).Append(l.target)
			if origin.Repo, origin.Ref, *field = source.Repo, source.Ref, rest; l.IsFile {
				*field = source.Path
			}
		}
	}
}

// linkEntries swaps each address that is in the cache for a link. It leaves the others to [build.admit].
func (b *build) linkEntries(written *manifest.Object, lists ...[]string) error {
	for _, entries := range lists {
		for i, entry := range entries {
			ref := reference{target: entry, role: asManifests}
			if b.AllowRemote || !ref.isRemote() {
				continue
			}
			found := b.lookUp(ref)
			if found.Dir == "" {
				continue
			}
			if entries[i] = b.linked.add(link{ref, found}); found.IsFile {
				continue
			}
			entries[i] = path.Join(entries[i], filepath.ToSlash(ref.origin().Path))
			if _, info, _ := b.find(entries[i]); !info.IsDir() {
				return diag.ErrorAt(positionOf(written, entry), "the repository of %q has no folder %s; correct the path or the ref",
					remote.WithoutCredentials(entry), ref.origin().Path)
			}
		}
	}
	return nil
}

// lookUp returns what the cache has for a reference. Only the parent process can open the cache. If the parent has not
// looked the reference up yet, lookUp adds it to b.again, and the parent then runs the build again.
func (b *build) lookUp(ref reference) fetched {
	if key, ok := ref.cacheKey(); ok {
		return b.lookUpKey(key)
	}
	return fetched{}
}

func (b *build) lookUpKey(key remote.Ref) fetched {
	// The [journal] does not record this answer, so a base that depends on it must not be reused.
	b.unusual++
	found, known := b.remotes[key]
	if !known && !slices.Contains(b.again.Wanted, key) {
		b.again.Wanted = append(b.again.Wanted, key)
	}
	return found
}
