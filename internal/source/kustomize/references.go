package kustomize

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// role is what a file is read for. One file may have several.
type role uint8

const (
	asManifests role = 1 << iota
	asYAML           // a patch, a schema or the like
	asData
	asSecretData
)

// reference is a file, folder or address that a kustomization or a builtin plugin's config names.
type reference struct {
	target string
	role   role
	// optional is set where kustomize copes without the file.
	optional bool
}

// inputs is everything that one config makes kustomize read.
type inputs struct {
	references []reference
	// inline is YAML inside strings, which kustomize will parse.
	inline []string
	// literals are the KEY=value pairs of generated Secrets.
	literals []string
	charts   []types.HelmChart
	helm     types.HelmGlobals
}

// isBuiltin reports whether a config is for one of kustomize's builtin plugins. kustomize accepts the apiVersion
// "/builtin" as well as "builtin".
func isBuiltin(config *manifest.Object) bool {
	return strings.TrimPrefix(config.APIVersion(), "/") == konfig.BuiltinPluginApiVersion
}

const notRegular = "this is not a regular file; name a file that holds the content"

// isInline reports whether an entry is inline YAML rather than a path. Fields such as transformers accept both.
func isInline(entry string) bool {
	return entry == "" || strings.ContainsAny(entry, "\n{*") || strings.Contains(entry, ": ")
}

// inputsOf lists what a kustomization reads. The caller must first call FixKustomization, which converts the deprecated
// fields.
func inputsOf(k types.Kustomization) inputs {
	in := inputs{charts: k.HelmCharts}
	if k.HelmGlobals != nil {
		in.helm = *k.HelmGlobals
	}
	in.add(asManifests, slices.Concat(k.Resources, k.Components)...)
	in.addEither(asManifests, slices.Concat(k.Generators, k.Transformers, k.Validators)...)
	in.add(asYAML, slices.Concat(k.Crds, k.Configurations, []string{k.OpenAPI["path"]})...)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // deprecated, and still built
		in.add(asYAML, patch.Path)
		in.inline = append(in.inline, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // deprecated, and still built
		in.addEither(asYAML, string(patch))
	}
	for _, replacement := range k.Replacements {
		in.add(asYAML, replacement.Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		in.addSources(asData, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		in.addSources(asSecretData, generator.KvPairSources)
	}
	in.addChartFiles()
	return in
}

// builtinConfig has every field in which a builtin plugin's config can name an input. It is decoded in the same way as the
// plugins' own configs, so that a key such as "PATH" counts here whenever it counts for a plugin.
type builtinConfig struct {
	types.KvPairSources
	types.HelmGlobals
	types.HelmChart
	Path           string   `json:"path"`
	Paths          []string `json:"paths"`
	TargetFilePath string   `json:"targetFilePath"`
	Patch          string   `json:"patch"`
	Patches        string   `json:"patches"`
	JSONOp         string   `json:"jsonOp"`
	Replacements   []struct {
		Path string `json:"path"`
	} `json:"replacements"`
}

func inputsOfBuiltin(config *manifest.Object) (inputs, error) {
	var c builtinConfig
	if err := yaml.Unmarshal(config.Node().JSON(), &c); err != nil {
		return inputs{}, diag.ErrorAt(config.Root().Position(), "%s: %s; correct the field", config, withoutDumps(err.Error()))
	}
	in := inputs{inline: []string{c.Patch, c.Patches, c.JSONOp}}
	in.add(asYAML, c.Path, c.TargetFilePath)
	in.addEither(asYAML, c.Paths...)
	for _, replacement := range c.Replacements {
		in.add(asYAML, replacement.Path)
	}
	switch config.GroupKind().Kind {
	case "SecretGenerator":
		in.addSources(asSecretData, c.KvPairSources)
	case "ConfigMapGenerator":
		in.addSources(asData, c.KvPairSources)
	case "HelmChartInflationGenerator":
		in.charts, in.helm = []types.HelmChart{c.HelmChart}, c.HelmGlobals
		in.addChartFiles()
	}
	return in, nil
}

func (in *inputs) add(r role, targets ...string) {
	for _, target := range targets {
		if target != "" {
			in.references = append(in.references, reference{target: target, role: r})
		}
	}
}

func (in *inputs) addEither(r role, entries ...string) {
	for _, entry := range entries {
		if isInline(entry) {
			in.inline = append(in.inline, entry)
		}
		if !isInline(entry) || (reference{target: entry, role: r}).isRemote() {
			in.add(r, entry)
		}
	}
}

func (in *inputs) addSources(r role, sources types.KvPairSources) {
	in.add(r, sources.EnvSources...)
	for _, source := range sources.FileSources {
		if _, path, hasKey := strings.Cut(source, "="); hasKey {
			source = path
		}
		in.add(r, source)
	}
	if r == asSecretData {
		in.literals = append(in.literals, sources.LiteralSources...)
	}
}

// addChartFiles adds the charts' folders and values files. All are optional, since kustomize may yet pull the chart that
// holds them.
func (in *inputs) addChartFiles() {
	first := len(in.references)
	for _, chart := range in.charts {
		in.add(asYAML, chart.ValuesFile)
		in.add(asYAML, chart.AdditionalValuesFiles...)
		in.add(asData, in.chartFolder(chart))
	}
	for i := first; i < len(in.references); i++ {
		in.references[i].optional = true
	}
}

func (in *inputs) chartFolder(chart types.HelmChart) string {
	home := in.helm.ChartHome
	if home == "" {
		home = types.HelmDefaultHome
	}
	if chart.Version != "" && chart.Repo != "" {
		home = filepath.Join(home, chart.Name+"-"+chart.Version)
	}
	return filepath.Join(home, chart.Name)
}
