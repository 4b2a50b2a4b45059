package kustomize

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const localConfig = konfig.IgnoredByKustomizeAnnotation

var (
	// identityPointer matches the JSON patch paths that can change an object's apiVersion, kind, name or namespace.
	// identityPath matches the same fields as a replacement spells them.
	identityPointer = regexp.MustCompile(`^/?(apiVersion|kind|metadata(/name|/namespace)?)?$`)
	identityPath    = regexp.MustCompile(`^\.?(apiVersion|kind|metadata(\.name|\.namespace)?)?$`)

	// harmlessPlugins are the builtin transformers that cannot rename or remove an object.
	harmlessPlugins = []string{"ImageTagTransformer", "LabelTransformer", "ReplicaCountTransformer"}
)

// markUncertain marks the objects that a kustomization's patches, replacements or plugins may rename, move or remove.
func (o *outliner) markUncertain(objects []Sketch, folder *Folder) {
	own := Outline{Objects: objects}
	for _, config := range folder.configs {
		if config.GroupKind().Group == krm.Group {
			own.AllowFor(config)
		}
	}
	o.AddsKinds = o.AddsKinds || own.AddsKinds
	mayAlter := o.index.alterations.Get(folder, func() func(string) bool { return matcherOf(o.alteredKinds(folder)) })
	for i, object := range objects {
		objects[i].Uncertain = object.Uncertain || mayAlter(object.Kind)
	}
}

// alteredKinds returns the kinds of the objects that a kustomization may rename, move or remove. Each is a regular
// expression, as in a patch's target, and an empty one matches every kind.
func (o *outliner) alteredKinds(folder *Folder) (patterns []string) {
	k := folder.content
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // deprecated, and still built
		patterns = append(patterns, o.alteredBy(folder, patch)...)
	}
	for _, entry := range k.PatchesStrategicMerge { //nolint:staticcheck // deprecated, and still built
		patch := types.Patch{Path: string(entry)}
		if isInline(string(entry)) {
			patch = types.Patch{Patch: string(entry)}
		}
		patterns = append(patterns, o.alteredBy(folder, patch)...)
	}
	for _, replacement := range o.replacementsOf(folder) {
		patterns = append(patterns, alteredByReplacement(replacement)...)
	}
	for _, config := range folder.configs {
		if isBuiltin(config) && !slices.Contains(harmlessPlugins, config.GroupKind().Kind) {
			patterns = append(patterns, "")
		}
	}
	if _, isSet := k.CommonAnnotations[localConfig]; isSet || folder.hasPluginFolders || folder.hasForeignSteps {
		patterns = append(patterns, "")
	}
	return patterns
}

// AllowFor updates the outline for one of kascade's own functions. It marks the objects that the function may rename, and
// sets AddsKinds if the config may declare kinds. The config may be nil.
func (o *Outline) AllowFor(config *manifest.Object) {
	o.AddsKinds = o.AddsKinds || config != nil && bytes.Contains(config.Node().JSON(), []byte(`"kinds"`))
	for i, object := range o.Objects {
		// machine-template-hasher is the only function that renames objects, and it renames only templates.
		o.Objects[i].Uncertain = object.Uncertain || strings.HasSuffix(object.Kind, "Template")
	}
}

func matcherOf(patterns []string) func(kind string) bool {
	if len(patterns) == 0 {
		return func(string) bool { return false }
	}
	expression, err := regexp.Compile("^(?:" + strings.Join(patterns, "|") + ")$")
	if err != nil || slices.Contains(patterns, "") {
		return func(string) bool { return true }
	}
	return expression.MatchString
}

func (o *outliner) alteredBy(folder *Folder, patch types.Patch) (patterns []string) {
	text := []byte(patch.Patch)
	if patch.Path != "" {
		text = manifest.ToUTF8(o.index.content(workspace.From(folder.dir, patch.Path)))
	}
	for _, document := range o.index.parsed().documents(text) {
		alters := patch.Options != nil || document.Node().Get("$patch") != nil || bytes.Contains(text, []byte("local-config"))
		for _, operation := range document.Node().Items() {
			alters = alters || identityPointer.MatchString(operation.Get("path").Text()) || operation.Get("op").Text() == "move"
		}
		switch {
		case !alters:
		case patch.Target != nil:
			patterns = append(patterns, patch.Target.Kind)
		default:
			patterns = append(patterns, document.GroupKind().Kind)
		}
	}
	return patterns
}

func alteredByReplacement(replacement types.Replacement) (patterns []string) {
	for _, target := range replacement.Targets {
		// A target with no fieldPaths writes metadata.name. A target with no select field is skipped, since the build
		// reports it as an error.
		if target != nil && target.Select != nil && (len(target.FieldPaths) == 0 || slices.ContainsFunc(target.FieldPaths, identityPath.MatchString)) {
			patterns = append(patterns, target.Select.Kind)
		}
	}
	return patterns
}
