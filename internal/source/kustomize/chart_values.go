package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// These are the values of valuesMerge, which says how valuesInline is combined with the values file. The default is
// "override".
const (
	inlineFillsIn   = "merge"
	inlineOverrides = "override"
	inlineReplaces  = "replace"
)

// values returns the files that kustomize would hand to helm. The first is valuesFile, or else the
// chart's own values.yaml, with valuesInline merged in.
func (p *chartPlugin) values() (layers []helm.Values, err error) {
	mode, hasInline := cmp.Or(p.chart.ValuesMerge, inlineOverrides), len(p.chart.ValuesInline) > 0
	if !slices.Contains([]string{inlineFillsIn, inlineOverrides, inlineReplaces}, mode) {
		return nil, diag.Errorf("the Helm chart %q has the unknown valuesMerge %q; use merge, override or replace", p.chart.Name, mode)
	}
	var first helm.Values
	if !hasInline || mode != inlineReplaces {
		if first.Read, err = p.readValues(cmp.Or(p.chart.ValuesFile, filepath.Join(p.folder, "values.yaml"))); err != nil {
			return nil, err
		}
	}
	if hasInline {
		merged, err := mergeInline(p.chart.ValuesInline, first.Read, mode)
		if err != nil {
			// kyaml's error is not shown, since it may quote a secret value.
			return nil, diag.Errorf("kustomize cannot merge valuesInline of the Helm chart %q with its values file; "+
				"give each key once, and with the same type in both, and leave the file not empty, or set valuesMerge to replace", p.chart.Name)
		}
		first = helm.Values{Tree: merged}
	}
	layers = []helm.Values{first}
	for _, name := range p.chart.AdditionalValuesFiles {
		file, err := p.readValues(name)
		if err != nil {
			return nil, err
		}
		layers = append(layers, helm.Values{Read: file})
	}
	return layers, nil
}

// readValues reads a values file. If the path is inside a chart that kustomize would have pulled, the file is read from
// the cached chart.
func (p *chartPlugin) readValues(name string) (file *manifest.Input, err error) {
	b, path := p.build, workspace.From(p.dir, name)
	file = &manifest.Input{Path: b.shown(path)}
	switch rest, isInChart := workspace.Within(p.folder, path); {
	case (reference{target: name}).isRemote():
		file.Path = remote.WithoutCredentials(name)
	case isInChart && p.cached != "":
		var fault *diag.Diagnostic
		if file.Data, fault = (&workspace.Workspace{Confine: p.cached}).Read(workspace.Entry{Path: filepath.Join(p.cached, rest)}); fault != nil {
			return nil, diag.Errorf("the Helm chart %q has no file %s; name one that it has in valuesFile", p.chart.Name, rest)
		}
		return file, nil
	case !b.files.Has(path):
		return nil, diag.Errorf("the values file %s of the Helm chart %q does not exist; add it, or correct the path", file.Path, p.chart.Name)
	default:
		if err := b.checkRestriction(file.Path, p.dir, b.files.Resolve(path)); err != nil {
			return nil, err
		}
	}
	file.Data, err = p.helpers.Loader().Load(name)
	return file, err
}

// mergeInline merges valuesInline with a values file. It follows kustomize's rules, which differ from Helm's.
func mergeInline(values map[string]any, file *manifest.Input, mode string) (*manifest.Node, error) {
	merged, err := yaml.FromMap(values)
	if err != nil {
		return nil, err
	}
	if mode != inlineReplaces {
		winner := merged
		loser, err := yaml.Parse(string(manifest.ToUTF8(file.Data)))
		if err != nil {
			return nil, err
		}
		if mode == inlineFillsIn {
			winner, loser = loser, winner
		}
		if merged, err = merge2.Merge(winner, loser, yaml.MergeOptions{}); err != nil {
			return nil, err
		}
	}
	return manifest.Marshal(merged)
}
