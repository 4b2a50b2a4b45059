package propagate

import (
	"maps"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/propagate/selection"
)

// objection names the object whose selector keeps a label from being written.
type objection struct {
	object *manifest.Object
	// wouldGain is set if the selector would start to match. Otherwise it would stop matching.
	wouldGain bool
}

func (p *propagation) selectors() *selection.Index {
	if p.index == nil {
		p.index = selection.NewIndex(p.run)
	}
	return p.index
}

func (p *propagation) scopeOf(at *place) selection.Scope {
	return selection.Scope{Subject: at.subject, Namespace: p.run.Namespace(at.object)}
}

func (at *place) initialLabels() selection.Labels {
	if at.labels == nil {
		at.labels = selection.LabelsOf(at.initial)
	}
	return at.labels
}

// guardSelectors withholds each change that would make a selector stop matching the pods. It also withholds a change if
// another workload would start to select the pods, or if a Service that already has pods would start to select them.
func (p *propagation) guardSelectors(at *place, asked, changes []*edit) {
	if at.subject == 0 && len(at.owner) == 0 {
		return
	}
	held, labels := at.initialLabels(), p.afterUndo(at, asked)
	objections := p.objections(at, held, labels, changes)
	// The refused changes are judged again with the accepted ones in place, as a second run would judge them.
	for len(objections) > 0 && len(objections) < len(changes) {
		held, labels = with(held, changes, objections), with(labels, changes, objections)
		changes = slices.DeleteFunc(slices.Clone(changes), func(e *edit) bool { return objections[e].object == nil })
		objections = p.objections(at, held, labels, changes)
	}
	for _, e := range changes {
		switch o := objections[e]; {
		case o.object == nil:
			continue
		case o.wouldGain:
			p.run.Warnf(e.field, "not set to %q, since %s would select this as well as its own; narrow its selector, or exclude this object or the key", e.Value, o.object)
		case p.run.DefaultNamespace() == "" && (p.run.Namespace(o.object) == "") != (p.run.Namespace(at.object) == ""):
			p.run.Warnf(e.field, "not set to %q, since a selector of %s may stop matching, and only one of the two has a namespace; %s", e.Value, o.object, krm.GiveANamespace)
		default:
			p.run.Warnf(e.field, "not set to %q, since a selector of %s would stop matching; change that selector first, or list the key in excludeKeys", e.Value, o.object)
		}
		e.isWithheld = true
	}
}

// objections finds the changes that would make a selector stop matching, or make another object's selector start. held
// is the map's present labels, and is used to find the selectors that would stop. labels is the map as it will be after
// this run's undo, and is used to find those that would start.
func (p *propagation) objections(at *place, held, labels selection.Labels, changes []*edit) map[*edit]objection {
	found := map[*edit]objection{}
	for _, e := range changes {
		if user := p.brokenBy(at, held, e.Key, e.value); user != nil {
			found[e] = objection{object: user}
		}
	}
	if at.subject != selection.Pods && at.subject != selection.VirtualMachines {
		return found
	}
	// A selector may start to match only through several changes together. Withholding one change may also make a
	// different selector match. So the check is repeated until it finds nothing new.
	for known := -1; known != len(found); {
		known = len(found)
		after := with(labels, changes, found)
		for _, e := range changes {
			if found[e].object != nil {
				continue
			}
			if claimant := p.selectors().Claimant(at.object, p.scopeOf(at), after, e.Key, labels[e.Key]); claimant != nil {
				found[e] = objection{claimant, true}
			}
		}
	}
	return found
}

// with returns the labels after the changes that nothing objects to.
func with(labels selection.Labels, changes []*edit, objections map[*edit]objection) selection.Labels {
	after := maps.Clone(labels)
	for _, e := range changes {
		if objections[e].object == nil {
			after[e.Key] = e.value
		}
	}
	return after
}

// afterUndo returns a map's labels as they will be once the earlier writes that are no longer asked for have been
// undone.
func (p *propagation) afterUndo(at *place, asked []*edit) selection.Labels {
	if at.initial.Kind() != manifest.Map || !p.run.HasRecord(at.object) {
		return at.initialLabels()
	}
	isAsked := make(map[string]bool, len(asked))
	for _, e := range asked {
		isAsked[e.Key] = true
	}
	labels := maps.Clone(at.initialLabels())
	for key, field := range at.field.Entries() {
		if isAsked[key] {
			continue
		}
		if parent, written := p.run.WrittenFor(field); written && !p.run.IsHidden(parent) {
			if original := p.run.Original(field); p.brokenBy(at, at.initialLabels(), key, original) == nil {
				labels.Set(key, original)
			}
		}
	}
	return labels
}

// brokenBy returns an object whose selector would stop matching if the key had the value. A nil value means that
// the key is removed.
func (p *propagation) brokenBy(at *place, labels selection.Labels, key string, value *manifest.Node) *manifest.Object {
	switch {
	case p.Map != Labels:
		return nil
	case slices.ContainsFunc(at.owner[key], func(r kinds.Requirement) bool { return !r.Accepts(value) }):
		return at.object
	case at.subject != selection.Pods:
		return nil
	default:
		return p.selectors().BrokenBy(p.run.Namespace(at.object), labels, key, value)
	}
}

// reportShifts warns about every selector that matches different objects after the run's writes and undos.
func (p *propagation) reportShifts() {
	shifts := selection.Shifts{}
	for _, t := range p.targets {
		for _, at := range t.places {
			if at.isEdited && at.subject != 0 {
				shifts.Add(p.selectors(), t.object, p.scopeOf(at), at.initialLabels(), selection.LabelsOf(at.field.Node()))
			}
		}
	}
	shifts.Report(p.run)
}
