package cause

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/change"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/record"
)

// baseAddress returns an object's address with the content hash taken off its name. For example, config-7h8f9g2k4m becomes
// config.
func baseAddress(p *match.Pair) match.Address {
	at := match.Address{Unit: p.Latest().AppliedWith, ID: p.ID}
	if base := p.Latest().Object.Annotation(record.BaseNameAnnotation); base != "" {
		at.ID.Name = base
	} else if at.ID.GroupKind == kinds.ConfigMap || at.ID.GroupKind == kinds.Secret {
		at.ID.Name = manifest.WithoutGeneratorHash(at.ID.Name)
	}
	return at
}

// traceRenames finds the objects whose names hold a hash of their content. An edit to such an object shows as a deletion, a
// creation, and a new name in each object that refers to it. All of those get the edit as their cause.
func (t *tracer) traceRenames() {
	type rename struct{ unit, namespace, from, to string }
	deleted := map[match.Address]*change.Change{}
	for _, c := range t.Changes {
		if c.Pair.After.Object == nil {
			deleted[baseAddress(c.Pair)] = c
		}
	}
	causes := map[rename]*Cause{}
	for _, c := range t.Changes {
		if c.Pair.Before.Object != nil {
			continue
		}
		base := baseAddress(c.Pair)
		if old := deleted[base]; old != nil && old.ID.Name != c.ID.Name {
			cause := &Cause{Parent: base.ID, Unit: c.Unit, Fields: contentChanges(old.Pair.Before.Object, c.Pair.After.Object)}
			t.causes[c], t.causes[old] = cause, cause
			old.Note("it gives way to " + c.ID.Name)
			causes[rename{base.Unit, c.ID.Namespace, old.ID.Name, c.ID.Name}] = cause
		}
	}
	for _, c := range t.Changes {
		for _, field := range c.Decisive() {
			if cause := causes[rename{c.Pair.After.AppliedWith, c.ID.Namespace, field.Before.Text(), field.After.Text()}]; t.causes[c] == nil {
				t.causes[c] = cause
			}
		}
	}
	t.foldIntoParents()
}

// contentChanges returns the fields outside metadata that differ between two objects. If there are none, it returns the
// change of name.
func contentChanges(old, renamed *manifest.Object) []fields.Change {
	all := apply.Difference(old, renamed)
	if content := fields.Where(all, func(c fields.Change) bool { return !c.Under("metadata") }); len(content) > 0 {
		return content
	}
	return fields.Under(all, "metadata.name")
}

// foldIntoParents handles a renamed object whose new content a function copied from a parent. The parent's edit becomes the
// cause in place of the rename.
func (t *tracer) foldIntoParents() {
	moved := map[*Cause]*Cause{}
	for _, c := range t.Changes {
		if c.Pair.Before.Object != nil || t.causes[c] == nil {
			continue
		}
		for _, writer := range record.ProvenanceOf(c.Pair.After.Object) {
			parent := t.Find(c.Pair.After, manifest.ID(writer.Parent))
			written := fields.Where(t.causes[c].Fields, func(f fields.Change) bool { return f.Within(writer.Path) })
			if cause := t.causes[t.ChangeOf(parent)]; len(written) > 0 && cause != nil {
				moved[t.causes[c]] = cause
			}
		}
	}
	for _, c := range t.Changes {
		if cause := moved[t.causes[c]]; cause != nil {
			t.causes[c] = cause
		}
	}
}
