package checksum

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// SourcesAnnotation lists, on the workload itself, what the checksum covers and what it leaves out on
// purpose. A later run may not find a source, as when a kpt selector hides it. The list then shows whether an
// earlier run had that source, in which case the checksum must stay.
const SourcesAnnotation = krm.AnnotationPrefix + "config-sources"

// Entry is one item of [SourcesAnnotation].
type Entry struct {
	// Kind is that of the source, and Name the one by which the pod referred to its data.
	Kind, Name string
	Ignored    bool
}

// String returns the stored form: Kind/name, after a "!" if the source is ignored.
func (e Entry) String() string {
	if e.Ignored {
		return "!" + e.Kind + "/" + e.Name
	}
	return e.Kind + "/" + e.Name
}

// MayProvide reports whether a source of the entry's kind can be behind a use.
func (e Entry) MayProvide(use *kinds.ConfigUse) bool {
	return e.Kind == use.Kind.Kind || slices.Contains(kinds.GeneratorKinds(use.Kind), e.Kind)
}

// Entries reads a workload's [SourcesAnnotation].
func Entries(workload *manifest.Object) []Entry {
	var entries []Entry
	for _, item := range manifest.SplitAtCommas(workload.Annotation(SourcesAnnotation)) {
		item, ignored := strings.CutPrefix(item, "!")
		if kind, name, found := strings.Cut(item, "/"); found {
			entries = append(entries, Entry{kind, name, ignored})
		}
	}
	return entries
}

// Join returns the entries, each once, with a separator between them.
func Join(entries []Entry, separator string) string {
	var items []string
	for i, entry := range entries {
		if slices.Index(entries, entry) == i {
			items = append(items, entry.String())
		}
	}
	return strings.Join(items, separator)
}
