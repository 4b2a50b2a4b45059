package propagate

import (
	"maps"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
	"github.com/kascade/kascade/internal/redact"
)

// Entry is a label or annotation that a parent asks its targets to have.
type Entry struct {
	Key, Value string
	// Source is the parent's field that holds the entry. It is the zero Field for an entry from the step's config.
	Source manifest.Field
	parent krm.Parent
}

// IsToolState reports whether a key is one in which kascade, kpt, kustomize or kubectl keeps its own state.
func IsToolState(key string) bool {
	return manifest.IsBookkeeping(key) || strings.HasPrefix(key, krm.AnnotationPrefix) ||
		strings.HasPrefix(key, "config.kubernetes.io/") || key == manifest.LastApplied
}

// literalEntries returns the config's entries in key order.
func (p *propagation) literalEntries() []Entry {
	var entries []Entry
	for _, key := range slices.Sorted(maps.Keys(p.Literal)) {
		if p.offeredKeys[key] = true; p.wants(key) {
			entries = p.appendValid(entries, Entry{Key: key, Value: p.Literal[key], parent: krm.Literal})
		} else {
			p.run.Warnf(manifest.Field{}, "%s.%s has no effect, since keys or excludeKeys leaves it out; remove it, or let it through", p.Map, key)
		}
	}
	return entries
}

// entriesAt returns what a parent passes on from one of its maps, in written order.
func (p *propagation) entriesAt(from manifest.Field) []Entry {
	var entries []Entry
	parent, hasRecord := krm.ParentOf(from.Object()), p.run.HasRecord(from.Object())
	for key, field := range from.Entries() {
		original := field.Node()
		if hasRecord {
			// A parent may also be a target. It must not pass on what this step gave it, or a second run would spread
			// those entries further.
			original = p.run.Original(field)
		}
		if original == nil || IsToolState(key) || record.IsAnnotation(key, original.Text()) {
			continue
		}
		if p.offeredKeys[key] = true; !p.wants(key) {
			continue
		}
		_ = field.Text() // This reports a map or a list as malformed.
		switch why := p.whyNotInherited(field); {
		case why != "":
			p.run.Infof(field, "not copied, since %s", why)
		case redact.IsSecret(field, original):
			p.run.Errorf(field, "not copied, since it is Secret data; take the %s from a ConfigMap, or list the key in excludeKeys", p.Map)
		case field.SpellingIsLost():
			p.run.Errorf(field, manifest.QuoteTheSource)
		case field.IsCiphertext():
			p.run.Errorf(field, "the value is encrypted; decrypt the object before rendering, or list the key in excludeKeys")
		default:
			entries = p.appendValid(entries, Entry{key, original.Text(), field, parent})
		}
	}
	return entries
}

func (p *propagation) whyNotInherited(field manifest.Field) string {
	key, parent := field.Last().Key, field.Object()
	for _, exception := range p.NotInherited {
		if exception.Keys.Match(key) {
			return exception.Why
		}
	}
	if parent.GroupKind() != kinds.Namespace || slices.Contains(p.Keys, krm.Glob(key)) {
		return ""
	}
	// Many Namespaces repeat their own name in the label "name", for namespaceSelectors to match. On a pod that label
	// names the app, so it is not copied.
	if p.NamespaceOnly.Match(key) || key == "name" && slices.Contains(parent.Names(), field.Text()) {
		return "it is meant for the Namespace itself; to copy it anyway, spell it out in keys"
	}
	return ""
}

// appendValid adds an entry with the value that is to be written, or reports why there is none.
func (p *propagation) appendValid(entries []Entry, next Entry) []Entry {
	if slices.Contains(p.Reserved, next.Key) {
		p.run.Warnf(next.Source, "%s is reserved for controllers, so it is not copied and keeps its value where it stands; remove it, or list it in excludeKeys", next.Key)
		return entries
	}
	var err error
	if next.Value, err = p.Value(next.Key, p.unrepaired(next)); err != nil {
		p.run.Errorf(next.Source, "%v", err)
		return entries
	}
	return append(entries, next)
}

// unrepaired returns a parent's value from before affinity-label-sanitizer replaced it, if this step replaces invalid
// values itself. A sanitizer later in the pipeline also edits the parent. Without this, the second run would copy the
// sanitizer's replacement, and so write a different value than the first run did.
func (p *propagation) unrepaired(label Entry) string {
	if p.Repairs && label.Source.Object() != nil && labelvalue.LooksReplaced(label.Value) {
		if was, _ := p.run.Overwritten(label.Source); was.IsScalar() && !labelvalue.Valid(was.Text()) {
			return was.Text()
		}
	}
	return label.Value
}

// agree returns the first entry for each key. It reports an error for each later entry that gives the key a different
// value.
func agree(run *krm.Run, offered []Entry) []Entry {
	agreed, first := []Entry{}, map[string]Entry{}
	for _, next := range offered {
		if earlier, found := first[next.Key]; !found {
			first[next.Key], agreed = next, append(agreed, next)
		} else if earlier.Value != next.Value {
			run.Errorf(next.Source, "%q disagrees with %q from %s; make them equal, narrow from, or list the key in excludeKeys",
				next.Value, earlier.Value, earlier.parent)
		}
	}
	return agreed
}
