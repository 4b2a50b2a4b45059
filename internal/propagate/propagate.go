package propagate

import (
	"slices"

	"github.com/kascade/kascade/internal/crdschema"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/propagate/selection"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// propagation is one run of a step.
type propagation struct {
	*Config
	run  *krm.Run
	crds crdschema.Index
	// replacers holds the namespaces in which an Argo CD Application replaces its objects instead of patching them.
	replacers syncpolicy.Replacers
	// offeredKeys has the keys of the parents and of the config, before they are filtered.
	offeredKeys map[string]bool
	targets     []*target
	byObject    map[*manifest.Object]*target
	index       *selection.Index // nil until a label that a selector could see is about to change
}

// edit is the planned write of one entry to one map.
type edit struct {
	*Entry
	field manifest.Field
	value *manifest.Node
	// isWithheld is set if a check found that the edit would do harm. The edit is then not made.
	isWithheld bool
}

// Apply gives every target the entries of the parents that reach it.
func (s *Config) Apply(run *krm.Run) {
	p := &propagation{
		Config: s, run: run, crds: crdschema.Among(run.CRDs()), replacers: syncpolicy.ReplacersAmong(run.Objects()),
		offeredKeys: map[string]bool{}, byObject: map[*manifest.Object]*target{},
	}
	parents := p.findParents()
	for _, object := range run.Objects() {
		p.reportInstaller(object, parents)
		if !p.isTarget(object.GroupKind()) {
			continue
		}
		if entries := parents.entriesFor(object); len(entries) > 0 && run.MayEdit(object) {
			p.write(p.targetOf(object), entries)
		}
	}
	p.reportIdleKeys()
	p.reportIdleTemplates()
	if s.AllResources {
		parents.reportIdle("object")
	} else {
		parents.reportIdle("workload")
	}
	run.UsualParents(kinds.HostedCluster, kinds.HostedControlPlane)
	run.OnUndo(p.allowUndo)
	if s.Map == Labels {
		run.Finally(p.reportShifts)
	} else {
		run.Finally(p.checkSizes)
	}
}

// write gives a target the entries. It edits the target's own map before its templates, since an entry there, such as a
// Helm hook annotation, can make an immutable template writable.
func (p *propagation) write(t *target, entries []Entry) {
	for _, places := range [][]*place{t.places[:1], t.places[1:]} {
		var asked []krm.Assignment
		for _, at := range places {
			for _, e := range p.editsFor(at, entries) {
				if e.isWithheld {
					p.run.Keep(e.field)
				} else {
					asked = append(asked, krm.Assignment{Parent: e.parent, Field: e.field, Value: e.value})
				}
			}
		}
		p.run.WriteAll(asked)
	}
	for _, at := range t.places {
		if !manifest.Equal(at.initial, at.field.Node()) {
			p.noteEdit(at)
		}
	}
}

// editsFor returns the edits that the entries ask of a map. Those that would do harm are marked as withheld.
func (p *propagation) editsFor(at *place, entries []Entry) []*edit {
	if p.isLocked(at) {
		return p.editsOfLocked(at, entries)
	}
	var edits, changes []*edit
	fieldOf, hasRecord := at.field.Lookup(), p.run.HasRecord(at.object)
	for i := range entries {
		e := &edit{Entry: &entries[i], field: fieldOf(entries[i].Key), value: manifest.NewString(entries[i].Value)}
		if p.yields(e, hasRecord) {
			continue
		}
		if edits = append(edits, e); !manifest.Equal(e.field.Node(), e.value) {
			changes = append(changes, e)
		}
	}
	if len(changes) > 0 && p.crdRefuses(at, changes) {
		withhold(changes)
	} else if p.Map == Labels && len(changes) > 0 {
		p.guardSelectors(at, edits, changes)
	}
	if slices.ContainsFunc(changes, func(e *edit) bool { return !e.isWithheld }) && !p.mayDestroy(at) {
		withhold(changes)
	}
	return edits
}

func withhold(edits []*edit) {
	for _, e := range edits {
		e.isWithheld = true
	}
}

// yields applies the onConflict setting. It reports whether the target keeps its own value, so that the edit is
// dropped.
func (p *propagation) yields(e *edit, hasRecord bool) bool {
	if p.OnConflict == Overwrite {
		return false
	}
	own := e.field.Node()
	if hasRecord {
		own = p.run.Original(e.field)
	}
	if hasRecord && p.OnConflict == Keep && p.run.IsOverruled(e.field) {
		// Another step has overwritten this step's value. That step may run before this one or after it, so both its
		// value and this step's record must stay as they are.
		p.run.Keep(e.field)
		own = e.field.Node()
	}
	switch {
	case !own.IsScalar() || own.Text() == e.Value:
		return false
	case p.OnConflict == Keep:
		p.run.Infof(e.field, "keeps %q, although %s asks for %q", own.Text(), e.parent, e.Value)
	default:
		p.run.Keep(e.field)
		p.run.Errorf(e.field, "is %q, and %s asks for %q; make them equal, or set onConflict to overwrite or keep", own.Text(), e.parent, e.Value)
	}
	return true
}

func (p *propagation) allowUndo(undo krm.Undo) bool {
	if p.run.IsOutOfSight(undo) {
		return false
	}
	at := p.targetOf(undo.Field.Object()).placeAt(undo.Field.Parent())
	if p.isLocked(at) {
		p.run.Warnf(undo.Field, "stays although %s no longer asks for it, since the template cannot be updated; remove it when you next replace the object", undo.Parent)
		return false
	}
	if user := p.brokenBy(at, at.initialLabels(), undo.Field.Last().Key, undo.Restored); user != nil {
		p.run.Warnf(undo.Field, "stays although %s no longer asks for it, since a selector of %s would stop matching; change that selector first", undo.Parent, user)
		return false
	}
	if !p.mayDestroy(at) {
		return false
	}
	p.noteEdit(at)
	return true
}

// once adds a result unless the target already has one with the same format. So a problem that holds for many maps or
// keys of one object is reported once.
func (p *propagation) once(t *target, reporter krm.Reporter, severity krm.Severity, at manifest.Field, format string, args ...any) {
	if t.said[format] {
		return
	}
	if t.said == nil {
		t.said = map[string]bool{}
	}
	t.said[format] = true
	reporter.Reportf(severity, at, format, args...)
}
