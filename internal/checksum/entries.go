package checksum

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// SourcesAnnotation lists, on the workload itself, the sources that the checksum covers and those that it ignores. A
// later run may not find a source, as when a kpt selector hides it. If the list has that source, an earlier run covered
// it, and the checksum must stay as it is.
const SourcesAnnotation = krm.AnnotationPrefix + "config-sources"

// Entry is one item of [SourcesAnnotation].
type Entry struct {
	// Kind is the source's kind, such as SealedSecret. Name is the name by which the pod refers to the source's data.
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

// MayProvide reports whether a source of the entry's kind can provide what a pod uses. For example, a Secret or a
// SealedSecret can provide a Secret.
func (e Entry) MayProvide(use *kinds.ConfigUse) bool {
	return e.Kind == use.Kind.Kind ||
		slices.ContainsFunc(kinds.GeneratorKinds(use.Kind), func(kind manifest.GroupKind) bool { return kind.Kind == e.Kind })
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
	for _, entry := range distinct.Union(entries) {
		items = append(items, entry.String())
	}
	return strings.Join(items, separator)
}
