package kustomize

import (
	"encoding/json"
	"regexp"
	_ "unsafe" // for go:linkname

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
)

// builtinTransformers is kustomize's table of builtin transformers, beside [builtinFactories].
//
//go:linkname builtinTransformers sigs.k8s.io/kustomize/api/internal/plugins/builtinhelpers.TransformerFactories
var builtinTransformers map[int]func() resmap.TransformerPlugin

// splitter splits a transformer's config into one config for each patch or replacement, so that each can fail without
// stopping the others.
type splitter func(helpers *resmap.PluginHelpers, config editConfig) []editConfig

// splitters lists the builtin transformers that fail if an object or field is missing. The value is nil for a transformer
// that makes a single edit, and so needs no splitting.
var splitters = map[string]splitter{
	"PatchTransformerPlugin": splitPatch, "PatchStrategicMergeTransformerPlugin": splitStrategicMerge,
	"ReplacementTransformerPlugin": splitReplacements, "PatchJson6902TransformerPlugin": nil, "ReplicaCountTransformerPlugin": nil,
}

var (
	// missingTarget matches the error of a patch or a replicas entry whose target object is missing.
	missingTarget = regexp.MustCompile(`no matches for Id |does not match a config with the following GVK`)
	missingSource = regexp.MustCompile(`^nothing selected by `)
	missingField  = regexp.MustCompile(`doc is missing (?:path|key)|missing value|is missing for replacement source|in replacement target`)
)

// tolerateGaps wraps each transformer in [splitters], until restore is called. A wrapped transformer skips an edit whose
// object or field may be in a part that [Options.Partial] has left out.
func (b *build) tolerateGaps() (restore func()) {
	return replacePlugins(builtinTransformers, func(typeName string, original func() resmap.TransformerPlugin) func() resmap.TransformerPlugin {
		split, found := splitters[typeName]
		if !found {
			return original
		}
		return func() resmap.TransformerPlugin { return &tolerant{build: b, newPlugin: original, split: split} }
	})
}

// tolerant wraps a builtin transformer, and runs each of its patches or replacements separately.
type tolerant struct {
	build     *build
	newPlugin func() resmap.TransformerPlugin
	split     splitter
	// dir is the folder of the kustomization that lists the transformer.
	dir    string
	pieces []resmap.TransformerPlugin
}

func (t *tolerant) Config(helpers *resmap.PluginHelpers, config []byte) error {
	whole := t.newPlugin()
	t.dir, t.pieces = helpers.Loader().Root(), []resmap.TransformerPlugin{whole}
	var parsed editConfig
	if err := whole.Config(helpers, config); err != nil || t.split == nil || t.build.gapsUnder(t.dir).all == 0 {
		return err
	}
	if err := yaml.Unmarshal(config, &parsed); err != nil {
		return err
	}
	configs := t.split(helpers, parsed)
	if len(configs) < 2 {
		return nil
	}
	t.pieces = make([]resmap.TransformerPlugin, len(configs))
	for i, piece := range configs {
		text, err := json.Marshal(piece)
		if err != nil {
			return err
		}
		t.pieces[i] = t.newPlugin()
		if err := t.pieces[i].Config(helpers, text); err != nil {
			return err
		}
	}
	return nil
}

func (t *tolerant) Transform(resources resmap.ResMap) error {
	for _, piece := range t.pieces {
		if err := piece.Transform(resources); err != nil && !t.excuses(err.Error()) {
			return err
		}
	}
	return nil
}

func (t *tolerant) excuses(message string) bool {
	gaps, reason := t.build.gapsUnder(t.dir), ""
	switch {
	case gaps.all == 0:
		return false
	case missingTarget.MatchString(message):
		return true
	case missingSource.MatchString(message):
		reason = "a replacement is not made, as its source may be in a part that is left out"
	case gaps.editors > 0 && missingField.MatchString(message):
		reason = "a patch or replacement is not made, as a field that it needs may come from a part that is left out"
	default:
		return false
	}
	_, _, isAbout := reword(message)
	t.build.report(diag.UnavailableAt(t.build.positionIn(t.dir, isAbout), "%s; make that part available", reason))
	return true
}

// editConfig has the fields of the transformers that can be split.
type editConfig struct {
	Path         string                   `json:"path,omitempty"`
	Patch        string                   `json:"patch,omitempty"`
	Target       *types.Selector          `json:"target,omitempty"`
	Options      *types.PatchArgs         `json:"options,omitempty"`
	Paths        []string                 `json:"paths,omitempty"`
	Patches      string                   `json:"patches,omitempty"`
	Replacements []types.ReplacementField `json:"replacements,omitempty"`
}

// patchesIn returns the documents of a strategic merge patch, which is given inline or as a path. Errors are ignored: the
// unsplit transformer has already accepted the patch, so an error here only means that it is a JSON patch.
func patchesIn(helpers *resmap.PluginHelpers, textOrPath string) (patches []string) {
	factory := helpers.ResmapFactory().RF()
	documents, err := factory.SliceFromBytes([]byte(textOrPath))
	if err != nil && !isInline(textOrPath) {
		documents, _ = factory.SliceFromPatches(helpers.Loader(), []types.PatchStrategicMerge{types.PatchStrategicMerge(textOrPath)})
	}
	for _, document := range documents {
		patches = append(patches, document.MustString())
	}
	return patches
}

func splitPatch(helpers *resmap.PluginHelpers, config editConfig) (pieces []editConfig) {
	if config.Target != nil {
		return nil
	}
	for _, patch := range patchesIn(helpers, config.Patch+config.Path) { // only one is set
		pieces = append(pieces, editConfig{Patch: patch, Options: config.Options})
	}
	return pieces
}

func splitStrategicMerge(helpers *resmap.PluginHelpers, config editConfig) (pieces []editConfig) {
	for _, entry := range append(config.Paths, config.Patches) {
		for _, patch := range patchesIn(helpers, entry) {
			pieces = append(pieces, editConfig{Patches: patch})
		}
	}
	return pieces
}

func splitReplacements(helpers *resmap.PluginHelpers, config editConfig) (pieces []editConfig) {
	for _, entry := range config.Replacements {
		each := []types.ReplacementField{entry}
		if entry.Path != "" {
			var listed []types.ReplacementField
			if data, err := helpers.Loader().Load(entry.Path); err == nil && yaml.Unmarshal(data, &listed) == nil {
				each = listed
			}
		}
		for _, replacement := range each {
			pieces = append(pieces, editConfig{Replacements: []types.ReplacementField{replacement}})
		}
	}
	return pieces
}
