package flux

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// origin names a real file or folder by its path in a checkout.
type origin struct {
	checkout deploy.Checkout
	name     string
}

func (o origin) path() string { return filepath.Join(o.checkout.Root, filepath.FromSlash(o.name)) }

// listing maps the path of each file in an artifact to the real file that it comes from. If an ArtifactGenerator merges
// several real files into one, the path has an origin for each of them.
type listing map[string][]origin

func (l listing) names() []string { return slices.Sorted(maps.Keys(l)) }

// list returns the artifact's files at or under a path, without reading them.
func (a artifact) list(sources deploy.Sources, at string) (listing, error) {
	files := listing{}
	for _, operation := range a.Copies {
		if err := operation.apply(sources, files); err != nil {
			return nil, err
		}
	}
	if a.Copies == nil {
		var err error
		if files, err = a.listRepository(sources, at); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(files, func(name string, _ []origin) bool { _, found := workspace.Within(at, name); return !found })
	return files, nil
}

func (a artifact) listRepository(sources deploy.Sources, at string) (listing, error) {
	checkout, err := sources.Checkout(a.location(at))
	if err != nil {
		return nil, err
	}
	files, err := a.listIn(sources, origin{checkout, at})
	for _, included := range a.Includes {
		if err == nil && included.overlaps(at) {
			err = included.apply(sources, files)
		}
	}
	return files, err
}

// listIn lists the real files at or under a path.
func (a artifact) listIn(sources deploy.Sources, at origin) (listing, error) {
	files, t := listing{}, a.treeIn(sources, at.checkout)
	if info, missing := t.files.Stat(at.path()); missing != nil {
		return files, nil //nolint:nilerr // a path that is not there has no files
	} else if !info.IsDir() {
		return listing{at.name: {at}}, nil
	}
	return files, t.walk(at.name, func(folder string, names []string) bool {
		for _, name := range names {
			files[path.Join(folder, name)] = []origin{{at.checkout, path.Join(folder, name)}}
		}
		return true
	})
}

func (i include) overlaps(dir string) bool {
	_, holds := workspace.Within(i.To, dir)
	_, isHeld := workspace.Within(dir, i.To)
	return holds || isHeld
}

func (i include) apply(sources deploy.Sources, files listing) error {
	included, err := i.Source.list(sources, i.From)
	for name, origins := range included {
		rest, _ := workspace.Within(i.From, name)
		files[path.Join(i.To, rest)] = origins
	}
	return err
}

func (l listing) hasFolder(folder string) bool {
	for name := range l {
		if rest, found := workspace.Within(folder, name); found && rest != "." {
			return true
		}
	}
	return false
}

// folder returns the real folder that the listing mirrors, if there is one. For example, if a.yaml comes from apps/a.yaml
// and b/c.yaml from apps/b/c.yaml, the folder is apps.
func (l listing) folder() (top origin, found bool) {
	for name, origins := range l {
		dir, isSame := strings.CutSuffix("/"+origins[0].name, "/"+name)
		at := origin{origins[0].checkout, deploy.CleanPath(dir)}
		if !isSame || len(origins) > 1 || found && at.path() != top.path() {
			return origin{}, false
		}
		top, found = at, true
	}
	return top, found
}
