package appset

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

type gitGenerator struct {
	RepoURL         string       `json:"repoURL"`
	Revision        string       `json:"revision"`
	Directories     []gitPattern `json:"directories"`
	Files           []gitPattern `json:"files"`
	PathParamPrefix string       `json:"pathParamPrefix"`
}

type gitPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

// found is a file or folder of a repository.
type found struct {
	workspace.Child
	files *workspace.Workspace
}

func (e *expansion) git(body *manifest.Node, in place) (rows []row, err error) {
	g, err := api.Decode[gitGenerator](body)
	if err != nil {
		return nil, fmt.Errorf("in a git generator, %w", err)
	}
	patterns, matches := g.Directories, matchesFolder
	if len(patterns) == 0 {
		patterns, matches = g.Files, matchesFile
	}
	if len(patterns) == 0 || g.RepoURL == "" {
		return nil, diag.Errorf("a git generator takes a repoURL, and directories or files; add them")
	}
	all, err := e.search(g, patterns, in)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		matchedBy := func(excludes bool) bool {
			return slices.ContainsFunc(patterns, func(p gitPattern) bool { return p.Exclude == excludes && matches(p.Path, name) })
		}
		switch entry := all[name]; {
		case entry.IsFolder != (len(g.Directories) > 0) || !matchedBy(false) || matchedBy(true):
		case !entry.IsFolder:
			more, err := e.fileRows(g, name, entry)
			if err != nil {
				return nil, err
			}
			rows = append(rows, more...)
		case !entry.IsLink:
			rows = append(rows, row{params: e.pathParams(g, name, "")})
		}
	}
	return e.addValues(rows, body.Get("values"))
}

// search returns the files and folders that the patterns may match, keyed by their paths from the top of the repository.
func (e *expansion) search(g gitGenerator, patterns []gitPattern, in place) (map[string]found, error) {
	all, reached := map[string]found{}, false
	var unreachable error
	for _, pattern := range patterns {
		if pattern.Exclude {
			continue
		}
		location := api.Source{RepoURL: g.RepoURL, TargetRevision: g.Revision, Path: path.Clean(pattern.Path)}.Location()
		if hasPlaceholder(location.URL, location.Version, location.Path) {
			e.refine(in.cluster, []deploy.Location{location})
			continue
		}
		dir, rest := workspace.SplitGlob(location.Path)
		location.Path = dir
		checkout, err := e.scope.Checkout(location)
		if err != nil {
			// If the repoURL is not one of this repository's Git remotes, it counts as this repository only if the
			// pattern's folder exists here. Another pattern may still find its folder, so the error is returned only if
			// every pattern fails.
			unreachable = err
			continue
		}
		if checkout.IsLocal && !slices.Contains(e.localRefs, location.Ref) {
			e.localRefs = append(e.localRefs, location.Ref)
		}
		files := e.scope.Files(checkout)
		if rest = strings.ReplaceAll(rest, "**", "*"); len(g.Directories) == 0 {
			rest = "**"
		}
		for _, match := range files.Glob(checkout.Dir, rest) {
			all[path.Join(dir, match.Relative)] = found{match.Child, files}
		}
		reached = true
	}
	if reached {
		return all, nil
	}
	return nil, unreachable
}

// matchesFolder reports whether a directories pattern matches a folder. Hidden folders never match, as in Argo CD by
// default.
func matchesFolder(pattern, name string) bool {
	matches, _ := path.Match(pattern, name)
	return matches && !strings.Contains("/"+name, "/.")
}

// asPathspec turns a Git pathspec into a pattern for [path.Match]. It hides the slashes, so that * matches across folders.
var asPathspec = strings.NewReplacer("/", "\x00", "[!", "[^")

// matchesFile reports whether a files pattern matches a file. As in git ls-files, a folder's name matches every file under
// the folder.
func matchesFile(pattern, name string) bool {
	pattern = path.Clean(pattern)
	matches, _ := path.Match(asPathspec.Replace(pattern), strings.ReplaceAll(name, "/", "\x00"))
	return matches || strings.HasPrefix(name, pattern+"/")
}

// fileRows returns one row for a file that holds a map. For a file that holds a list, it returns one row for each item.
func (e *expansion) fileRows(g gitGenerator, name string, file found) (rows []row, err error) {
	data, fault := file.files.Read(workspace.Entry{Path: file.Path})
	if fault != nil {
		return nil, fault
	}
	data, contents := manifest.ToUTF8(data), []params{{}}
	if yaml.Unmarshal(data, &contents[0]) != nil && yaml.Unmarshal(data, &contents) != nil {
		return nil, file.files.Errorf(file.Path, "a git generator reads this file, and it is neither a map nor a list of maps; correct or exclude it")
	}
	for _, content := range contents {
		p := params{}
		maps.Copy(p, e.inDialect(content))
		maps.Copy(p, e.pathParams(g, path.Dir(name), path.Base(name)))
		rows = append(rows, row{params: p})
	}
	return rows, nil
}

func (e *expansion) pathParams(g gitGenerator, dir, file string) params {
	parts := params{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, normalize(file)
	}
	p, segments := params{"path": parts}, strings.Split(dir, "/")
	if e.GoTemplate {
		parts["path"], parts["segments"] = dir, segments
	} else {
		p = e.inDialect(p)
		p["path"] = dir
		for i, segment := range segments {
			p[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if g.PathParamPrefix != "" {
		return e.inDialect(params{g.PathParamPrefix: p})
	}
	return p
}
