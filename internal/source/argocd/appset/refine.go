package appset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/argocd/api"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// maxPasses limits how many passes of [expansion.withStandIns] may fill placeholders. One more pass then makes the result.
const maxPasses = 4

// guesses holds what the repository's paths have shown about one generator's stand-ins. A stand-in is a cluster that
// kascade has guessed, with placeholders for what is not known (see stand_ins.go and [expansion.withStandIns]).
type guesses struct {
	// better maps a stand-in's key to the stand-ins that replace it, which have fewer placeholders.
	better map[string][]cluster
	// count is the number of stand-ins in better.
	count int
	// A generator with no selector gets a nameless stand-in. If no pass finds a name for that stand-in, a final pass takes
	// it for the cluster that Argo CD runs in. awaitFinal is set to ask for the final pass, and areFinal is set during that
	// pass.
	areFinal, awaitFinal bool
	// isStuck is set if this pass has met a placeholder that no path could fill. wasStuck says the same of the previous
	// pass.
	isStuck, wasStuck bool
}

func (c cluster) key() string { return fmt.Sprint(c.Name, c.Labels, c.Annotations) }

func (g *guesses) refined(c cluster) (clusters []cluster) {
	for _, better := range g.better[c.key()] {
		clusters = append(clusters, g.refined(better)...)
	}
	if clusters == nil {
		return []cluster{c}
	}
	return clusters
}

// withStandIns generates the Applications of one generator. If a stand-in's placeholder ends up in a path, it is filled
// with the names that the repository has there, and the generator is run again. For example, the path overlays/{{name}} and
// the folders overlays/east and overlays/west turn one nameless stand-in into the clusters east and west.
func (e *expansion) withStandIns(generator, template *manifest.Node) ([]Result, error) {
	e.guesses = guesses{better: map[string][]cluster{}}
	rowsMade, bytesMade := e.rowsMade, e.bytesMade
	for pass := 1; ; pass++ {
		e.rowsMade, e.bytesMade, e.guesses.isStuck = rowsMade, bytesMade, false
		count := e.guesses.count
		rows, err := e.rows(generator, place{})
		if err != nil {
			return nil, err
		}
		isStuck := e.guesses.isStuck
		apps, err := e.applications(template, rows)
		if err != nil {
			return nil, err
		}
		hasStandIn := slices.ContainsFunc(rows, func(r row) bool { return r.cluster != nil && r.cluster.basis != "" })
		if e.guesses.areFinal || !hasStandIn && !isStuck && e.guesses.count == count {
			return e.results(rows, apps, isStuck)
		}
		for i, app := range apps {
			e.refine(rows[i].cluster, e.pathsOf(app.Node().Get("spec")))
		}
		if e.guesses.count == count && !e.guesses.awaitFinal { // another pass would give the same
			return e.results(rows, apps, isStuck)
		}
		e.guesses.areFinal, e.guesses.wasStuck = e.guesses.count == count || pass == maxPasses, e.guesses.isStuck
	}
}

// results returns the Applications of the rows. It drops a stand-in's Application if its folder is missing while another
// Application has all its folders. In that case, the missing folder shows that the guessed cluster does not exist.
func (e *expansion) results(rows []row, apps []*manifest.Object, isStuck bool) (results []Result, err error) {
	if len(apps) == 0 && isStuck {
		return nil, errUndeclared
	}
	someHaveFolders := sync.OnceValue(func() bool { return slices.ContainsFunc(apps, e.hasFolders) })
	for i, app := range apps {
		result, c, spec := Result{Application: app}, rows[i].cluster, app.Node().Get("spec")
		if c != nil {
			result.Cluster = &c.Cluster.Cluster
		}
		if c != nil && c.basis != "" {
			result.Assumption = fmt.Sprintf("there is a cluster %s, as %s", c.Name, c.basis)
			if sources, _ := json.Marshal(e.sourcesOf(spec)); hasPlaceholder(string(sources)) {
				result.Unknown = deploy.Unknown{Reason: errUndeclared.Error(), Spec: spec, Folders: e.foldersOf(spec)}
			} else if !e.hasFolders(app) && someHaveFolders() {
				continue
			}
		}
		results = append(results, result)
	}
	return results, nil
}

// hasFolders reports whether each folder in Git that an Application names can be found.
func (e *expansion) hasFolders(app *manifest.Object) bool {
	return !slices.ContainsFunc(e.sourcesOf(app.Node().Get("spec")), func(source api.Source) bool {
		if source.Path == "" {
			return false
		}
		checkout, err := e.scope.Checkout(source.Location())
		return err != nil || !e.scope.Files(checkout).Has(checkout.Dir)
	})
}

func (e *expansion) sourcesOf(spec *manifest.Node) []api.Source {
	return e.sources.Get(spec, func() []api.Source {
		decoded, _ := api.Decode[api.Spec](spec) // the Application's unit reports a field of the wrong type
		return decoded.AllSources()
	})
}

// pathsOf returns the folders and values files that an Application names.
func (e *expansion) pathsOf(spec *manifest.Node) (locations []deploy.Location) {
	sources := e.sourcesOf(spec)
	for _, source := range sources {
		if source.Path != "" {
			locations = append(locations, source.Location())
		}
		for _, file := range cmp.Or(source.Helm, &api.Helm{}).ValueFiles {
			lender, name, isLent := api.Lender(sources, file)
			if !isLent {
				if lender, name = source, file; !path.IsAbs(file) {
					name = path.Join(source.Path, file)
				}
			}
			locations = append(locations, deploy.Location{Ref: lender.Location().Ref, Path: strings.TrimPrefix(name, "/")})
		}
	}
	return locations
}

var unknownPart = regexp.MustCompile(`\{\{|[*?[]|` + placeholders.String())

// foldersOf returns the folders of this repository that an Application's spec may use. The spec may still hold {{tags}} or
// placeholders: the path overlays/{{name}} gives the folder overlays.
func (e *expansion) foldersOf(spec *manifest.Node) (folders []string) {
	for _, location := range e.pathsOf(spec) {
		if at := unknownPart.FindStringIndex(location.Path); at != nil {
			location.Path = path.Dir(location.Path[:at[0]] + "x")
		}
		if location.Path = path.Clean(location.Path); location.Path == "." || slices.Contains(folders, location.Path) {
			continue
		}
		if checkout, err := e.scope.Checkout(location); err == nil && checkout.IsLocal {
			folders = append(folders, location.Path)
		}
	}
	return folders
}

// refine fills a stand-in's placeholders from the first of the locations that matches a path in the repository. Locations
// that hold the placeholder for the cluster's name are tried first.
func (e *expansion) refine(c *cluster, locations []deploy.Location) {
	if c == nil || c.basis == "" {
		return
	}
	locations = slices.DeleteFunc(locations, func(l deploy.Location) bool { return !hasPlaceholder(l.URL, l.Version, l.Path) })
	slices.SortStableFunc(locations, func(a, b deploy.Location) int {
		return strings.Count(b.Path, namePlaceholder) - strings.Count(a.Path, namePlaceholder)
	})
	for _, location := range locations {
		// A nameless stand-in can become several clusters, one for each matching path. A named stand-in is a single
		// cluster, so if several paths match, nothing shows which is right.
		if matches := e.matching(*c, location); len(matches) == 1 || len(matches) > 1 && !c.isNamed() {
			for _, match := range matches {
				if !slices.ContainsFunc(e.guesses.better[c.key()], func(other cluster) bool { return other.key() == match.key() }) {
					e.guesses.better[c.key()] = append(e.guesses.better[c.key()], match)
					e.guesses.count++
				}
			}
			return
		}
	}
	e.guesses.isStuck = e.guesses.isStuck || len(locations) > 0
}

// sharedNames are common names for folders that all clusters share. A folder such as overlays/base is not taken for a
// cluster.
var sharedNames = []string{"base", "bases", "common", "components", "default", "defaults", "shared", "template", "templates"}

// matching finds the paths in the repository that fit a location with placeholders. For each path, it returns a copy of the
// cluster with the placeholders filled in from the path.
func (e *expansion) matching(c cluster, location deploy.Location) (matches []cluster) {
	texts := slices.Concat([]string{c.Name}, slices.Collect(maps.Values(c.Labels)), slices.Collect(maps.Values(c.Annotations)))
	texts = slices.DeleteFunc(texts, func(text string) bool { return !hasPlaceholder(text) })
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	if len(texts) == 0 || hasPlaceholder(location.URL, location.Version) {
		return nil
	}
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(text) // a label's value may come from the user's selector
	}
	holes, written := regexp.MustCompile(strings.Join(texts, "|")), path.Clean(location.Path)
	wildcards := strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*", `\?`, "[^/]")
	shape, err := regexp.Compile("^" + holes.ReplaceAllString(wildcards.Replace(regexp.QuoteMeta(written)), `([^/.][^/]*)`) + "$")
	dir, rest := workspace.SplitGlob(holes.ReplaceAllString(written, "*"))
	location.Path = dir
	checkout, unreachable := e.scope.Checkout(location)
	if err != nil || unreachable != nil || !holes.MatchString(written) {
		return nil
	}
	filled := holes.FindAllString(written, -1)
	for _, match := range e.scope.Files(checkout).Glob(checkout.Dir, rest) {
		name := path.Join(dir, match.Relative)
		values := shape.FindStringSubmatch(name)
		if values == nil || !match.IsFolder && !strings.Contains(path.Base(written), ".") || hasPlaceholder(name) ||
			slices.ContainsFunc(values[1:], func(value string) bool { return slices.Contains(sharedNames, value) }) {
			continue
		}
		better := c.filled(filled, values[1:])
		if better.basis = "the repository has " + name; len(matches) <= maxStandIns &&
			!slices.ContainsFunc(matches, func(other cluster) bool { return other.key() == better.key() }) {
			matches = append(matches, better)
		}
	}
	return matches
}

// filled returns a copy of the cluster in which each placeholder holes[i] is replaced by values[i].
func (c cluster) filled(holes, values []string) cluster {
	fill := func(text string) string {
		if at := slices.Index(holes, text); at >= 0 {
			return values[at]
		}
		return text
	}
	c.Name, c.Labels, c.Annotations = fill(c.Name), maps.Clone(c.Labels), maps.Clone(c.Annotations)
	for _, pairs := range []map[string]string{c.Labels, c.Annotations} {
		for key, value := range pairs {
			pairs[key] = fill(value)
		}
	}
	return c.completed()
}
