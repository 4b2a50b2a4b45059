package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	subchartFolder = "charts/"
	packedSuffix   = ".tgz"
)

// dependency is a chart that Chart.yaml lists and charts/ does not hold.
type dependency struct {
	// Index is the dependency's index in the list of dependencies. Position is where that entry is written.
	Index    int
	Position diag.Position
	// Exactly one of these three is set. Fault and Unavailable are reported only if the values enable the dependency.
	Files       []file
	Fault       *diag.Diagnostic
	Unavailable *diag.Unavailable
}

// resolver finds the charts that `helm dependency build` would add to charts/. Like that command, it does not look for the
// dependencies of dependencies. It ignores broken files, because rendering reports them later.
type resolver struct {
	files *workspace.Workspace
	open  func(remote.Ref) (string, error)
	dir   string
	own   []file
	// cached collects the cache folders that open returns.
	cached *remote.Folders
}

func (r *resolver) resolve() (found []dependency) {
	declared, in := r.listIn("requirements.yaml", ChartFile)
	if len(declared) == 0 {
		return nil
	}
	locked, _ := r.listIn("requirements.lock", "Chart.lock")
	vendored := r.vendored()
	for i, wanted := range declared {
		if wanted == nil || vendored[wanted.Name] {
			continue
		}
		d := dependency{Index: i, Position: r.position(in, i)}
		switch relative, isLocal := strings.CutPrefix(wanted.Repository, "file://"); {
		case isLocal:
			r.findLocal(&d, wanted, relative)
		case wanted.Repository == "":
			d.Fault = diag.ErrorAt(d.Position,
				"the dependency %s has no repository and is not in charts/; add one or the other", wanted.Name)
		default:
			r.findRemote(&d, remote.Ref{Kind: remote.Chart, URL: wanted.Repository, Name: wanted.Name, Version: versionOf(wanted, locked)})
		}
		found = append(found, d)
	}
	return found
}

// listIn finds the first of the named files that has the key dependencies, and returns the list and the file. As in Helm,
// the key counts even if its value is empty or null.
func (r *resolver) listIn(names ...string) ([]*chart.Dependency, file) {
	for _, name := range names {
		at := slices.IndexFunc(r.own, func(f file) bool { return f.Name == name })
		if at < 0 {
			continue
		}
		var listed struct {
			Dependencies []*chart.Dependency `json:"dependencies"`
		}
		var written struct {
			Dependencies json.RawMessage `json:"dependencies"`
		}
		data := r.read(r.own[at])
		if yaml.Unmarshal(data, &listed) == nil && yaml.Unmarshal(data, &written) == nil && written.Dependencies != nil {
			return listed.Dependencies, r.own[at]
		}
	}
	return nil, file{}
}

func (r *resolver) read(f file) []byte {
	data, _ := readFile(r.files.Files(), f)
	return data
}

func (r *resolver) position(in file, index int) diag.Position {
	if documents, _ := new(manifest.Lenient).ParseDocuments(in.Shown, r.read(in)); len(documents) > 0 {
		return documents[0].Get("dependencies").Item(index).Position()
	}
	return diag.Position{File: in.Shown}
}

// vendored returns the names of the charts in charts/. It reads each Chart.yaml, since a folder or archive need not be
// named after its chart.
func (r *resolver) vendored() map[string]bool {
	names := map[string]bool{}
	note := func(chartFile []byte) {
		var metadata chart.Metadata
		if yaml.Unmarshal(chartFile, &metadata) == nil {
			names[metadata.Name] = true
		}
	}
	for _, f := range r.own {
		switch entry, rest := subchartOf(f.Name); {
		case entry == "" || isPassedOver(entry):
		case rest == ChartFile:
			note(r.read(f))
		case rest == "" && path.Ext(entry) == packedSuffix:
			packed, _ := archive.LoadArchiveFiles(bytes.NewReader(r.read(f)))
			if at := slices.IndexFunc(packed, func(p *archive.BufferedFile) bool { return p.Name == ChartFile }); at >= 0 {
				note(packed[at].Data)
			}
		}
	}
	return names
}

// subchartOf splits charts/db/values.yaml into db and values.yaml. The entry is "" for a file that belongs to no subchart.
func subchartOf(name string) (entry, rest string) {
	if below, found := strings.CutPrefix(name, subchartFolder); found && path.Ext(name) != ".prov" {
		entry, rest, _ = strings.Cut(below, "/")
	}
	return entry, rest
}

// isPassedOver reports whether Helm ignores an entry of charts/.
func isPassedOver(entry string) bool { return strings.IndexAny(entry, "_.") == 0 }

// versionOf returns the version of a dependency to fetch. It prefers the version in the lock file, unless Chart.yaml has
// since been changed to rule that version out.
func versionOf(wanted *chart.Dependency, locked []*chart.Dependency) string {
	for _, lock := range locked {
		if lock != nil && lock.Name == wanted.Name && strings.TrimSuffix(lock.Repository, "/") == strings.TrimSuffix(wanted.Repository, "/") &&
			(wanted.Version == "" || chartutil.IsCompatibleRange(wanted.Version, lock.Version)) {
			return lock.Version
		}
	}
	return wanted.Version
}

func (r *resolver) findLocal(d *dependency, wanted *chart.Dependency, relative string) {
	dir := workspace.From(r.dir, filepath.FromSlash(relative))
	var fault *diag.Diagnostic
	if d.Files, fault = listChart(r.files, dir); fault != nil {
		d.Fault = diag.ErrorAt(d.Position, "the dependency %s cannot be loaded: %v", wanted.Name, fault)
	}
}

func (r *resolver) findRemote(d *dependency, ref remote.Ref) {
	unavailable := func(reason string) {
		d.Unavailable = diag.UnavailableAt(d.Position, "%s", reason).OfVersion(ref.Version)
	}
	switch {
	case !strings.Contains(ref.URL, "://"):
		unavailable(fmt.Sprintf("the dependency %s names its repository by an alias, which only your own helm knows; write the URL", ref.Name))
		return
	case r.open == nil:
		unavailable(fmt.Sprintf("the dependency %s is on another host; run helm dependency build", ref.Name))
		return
	}
	dir, err := r.open(ref)
	if missing, ok := errors.AsType[*diag.Unavailable](err); ok {
		unavailable(missing.Text())
		return
	}
	if err != nil {
		d.Fault = diag.ErrorAt(d.Position, "the dependency %s cannot be loaded: %v", ref.Name, err)
		return
	}
	dir = workspace.Absolute(dir)
	r.cached.Add(dir)
	d.Files, d.Fault = listChart(&workspace.Workspace{Confine: dir}, dir)
	for i, f := range d.Files {
		// The cache's paths mean nothing to the reader, so the file is shown where helm would put it.
		d.Files[i].Shown = r.files.Name(filepath.Join(r.dir, subchartFolder, ref.Name, f.Name))
	}
}
