package helm

import (
	"maps"
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// objects parses the templates' output and adds the chart's CRDs. output maps each template's name to its rendered text.
// asked gives the chart's helpers.
func (r *rendering) objects(root *chart.Chart, output map[string]string, asked *questions) ([]*manifest.Object, error) {
	hooks, documents, err := releaseutil.SortManifests(output, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, r.sortingFault(root, output)
	}
	for _, hook := range hooks {
		documents = append(documents, releaseutil.Manifest{Name: hook.Path, Content: hook.Manifest})
	}
	var objects []*manifest.Object
	var faults []*diag.Diagnostic
	if !r.Release.SkipCRDs {
		objects, faults = r.crds(root)
	}
	outlines := map[*text][]*outline{}
	for _, document := range documents {
		template := r.templates[document.Name]
		parsed, fault := parseOutput(document.Content)
		if fault != nil {
			faults = append(faults, template.outputFault(fault))
		}
		if outlines[template.text] == nil {
			outlines[template.text] = outlinesOf(string(template.data))
		}
		for _, object := range parsed {
			object = manifest.NewObject(object.Typed(), template.Shown)
			written := documentOf(object, outlines[template.text])
			r.locate(object, template, written)
			if kind := object.GroupKind(); (kind == kinds.Job || kind == kinds.Pod) && isNamedPerUpgrade(written, template, asked.helpers()) {
				object.AddAside(syncpolicy.NamedPerUpgrade)
			}
			objects = append(objects, object)
		}
	}
	if len(faults) > 0 {
		return nil, diag.Join(faults)
	}
	r.separateRandomNames(objects)
	return objects, nil
}

// separateRandomNames renames objects whose names are equal only because of package standin, where a function such as
// randAlphaNum returns the same text on each call. In a cluster, the names would differ.
func (r *rendering) separateRandomNames(objects []*manifest.Object) {
	namesakes := map[manifest.ID]int{}
	for _, object := range objects {
		id := object.ID()
		if earlier := namesakes[id]; earlier > 0 {
			if name, isRandom := r.standIns.Vary(id.Name, earlier); isRandom {
				object.Get("metadata", "name").SetString(name)
			}
		}
		namesakes[id]++
	}
}

// crds returns the objects under crds/. These files are not templates, so messages can use their line numbers directly.
func (r *rendering) crds(root *chart.Chart) (objects []*manifest.Object, faults []*diag.Diagnostic) {
	// Each alias of a subchart brings the same files, and Helm creates a CRD only once.
	seen := map[*text]bool{}
	for _, crd := range root.CRDObjects() {
		source := r.texts[crd.File]
		if seen[source] {
			continue
		}
		seen[source] = true
		parsed := new(manifest.Lenient).Parse(source.Shown, source.data)
		for _, fault := range parsed.Errors {
			faults = append(faults, source.fault(fault.Line, "%v", withoutPlace(fault)))
		}
		for _, object := range parsed.Objects {
			if source.packed {
				object = manifest.NewObject(object.Typed(), source.Shown)
			}
			object.AddAside(syncpolicy.FromCRDsFolder)
			objects = append(objects, object)
		}
	}
	return objects, faults
}

// parseOutput parses one rendered document. If a key is repeated, the last value wins, as it does when Helm installs.
func parseOutput(document string) ([]*manifest.Object, *diag.Diagnostic) {
	data := []byte(document + "\n")
	parsed, err := new(manifest.Lenient).ParseFile("", data)
	if err == nil {
		return parsed.Objects, nil
	}
	// Helm's YAML library accepts a few things that kascade's does not, such as text after the first value.
	if lenient, invalid := yaml.YAMLToJSON(data); invalid == nil {
		if parsed, err = manifest.ParseFile("", lenient); err == nil {
			return parsed.Objects, nil
		}
		return nil, withoutPlace(diag.Split(err)[0])
	}
	return nil, diag.Split(err)[0]
}

// sortingFault explains why Helm could not sort the output. Helm's own error may quote a Secret.
func (r *rendering) sortingFault(root *chart.Chart, output map[string]string) *diag.Diagnostic {
	for _, name := range slices.Sorted(maps.Keys(output)) {
		documents := releaseutil.SplitManifests(output[name])
		for _, key := range slices.Sorted(maps.Keys(documents)) {
			if yaml.Unmarshal([]byte(documents[key]), &releaseutil.SimpleHead{}) == nil {
				continue
			}
			_, fault := parseOutput(documents[key])
			if fault == nil {
				fault = diag.ErrorAt(diag.Position{}, "metadata.annotations is not a map of strings; quote each value")
			}
			return r.templates[name].outputFault(fault)
		}
	}
	return r.chartFault(root, "Helm cannot read what the templates give; run helm template --debug to see it")
}
