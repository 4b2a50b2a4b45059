package kustomize

import (
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// replacementsOf returns the replacements in a kustomization and in its plugin configs. If an entry names a file, the
// replacements in that file are included.
func (o *outliner) replacementsOf(folder *Folder) []types.Replacement {
	return o.index.replacements.Get(folder, func() []types.Replacement { return o.readReplacements(folder) })
}

func (o *outliner) readReplacements(folder *Folder) (replacements []types.Replacement) {
	entries := slices.Clone(folder.content.Replacements)
	for _, config := range folder.configs {
		entries = append(entries, decoded[struct{ Replacements []types.ReplacementField }](config.Node()).Replacements...)
	}
	for _, entry := range entries {
		replacements = append(replacements, entry.Replacement)
		if entry.Path != "" {
			replacements = append(replacements, o.replacementsIn(workspace.From(folder.dir, entry.Path))...)
		}
	}
	return replacements
}

// replacementsIn reads a file that holds one replacement, or a list of them.
func (o *outliner) replacementsIn(path string) (replacements []types.Replacement) {
	for _, document := range o.index.parsed().documents(o.index.content(path)) {
		replacements = append(replacements, decoded[types.Replacement](document.Node()))
		replacements = append(replacements, decoded[[]types.Replacement](document.Node())...)
	}
	return replacements
}

// decoded reads a value as kustomize does, so a key may be in any letter case. A part of the wrong shape stays empty, since
// the build reports it.
func decoded[T any](node *manifest.Node) (value T) {
	_ = json.Unmarshal(node.JSON(), &value)
	return value
}

// markCopied marks the objects that a kustomization's replacements and vars take values from.
func (o *outliner) markCopied(objects []Sketch, folder *Folder) {
	mark := func(kind, name string) {
		for i, object := range objects {
			// A source may go by the name that it had before a base gave it a prefix or suffix.
			objects[i].Copied = object.Copied || (kind == "" || kind == object.Kind) && strings.Contains(object.Name, name)
		}
	}
	for _, replacement := range o.replacementsOf(folder) {
		if source := replacement.Source; source != nil {
			mark(source.Kind, source.Name)
		}
	}
	for _, v := range folder.content.Vars { //nolint:staticcheck // deprecated, and still built
		mark(v.ObjRef.Kind, v.ObjRef.Name)
	}
}
