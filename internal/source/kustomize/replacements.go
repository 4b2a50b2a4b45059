package kustomize

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// replacementsOf returns the replacements in a kustomization and in its plugin configs. If an entry names a file, the
// replacements in that file are included.
func (o *outliner) replacementsOf(folder *Folder) (replacements []*manifest.Node) {
	for _, config := range append(slices.Clip(folder.configs), folder.content.written) {
		for _, entry := range config.Node().Get("replacements").Items() {
			replacements = append(replacements, entry)
			if path := entry.Get("path").Text(); path != "" {
				replacements = append(replacements, o.replacementsIn(workspace.From(folder.dir, path))...)
			}
		}
	}
	return replacements
}

// replacementsIn reads a file that holds one replacement, or a list of them.
func (o *outliner) replacementsIn(path string) (replacements []*manifest.Node) {
	for _, document := range o.index.parsed().documents(o.index.content(path)) {
		replacements = append(replacements, document.Node())
		for _, item := range document.Node().Items() {
			replacements = append(replacements, item)
		}
	}
	return replacements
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
		if source := replacement.Get("source"); source != nil {
			mark(source.Get("kind").Text(), source.Get("name").Text())
		}
	}
	for _, v := range folder.content.Vars { //nolint:staticcheck // deprecated, and still built
		mark(v.ObjRef.Kind, v.ObjRef.Name)
	}
}
