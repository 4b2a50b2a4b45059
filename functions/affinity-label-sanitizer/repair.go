package affinitylabelsanitizer

import (
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

type repairer struct {
	run        *krm.Run
	spec       *Spec
	selectedBy selectingObjects
	// originals maps each replacement value to the first use that was given it. This reveals two different values that
	// get the same replacement.
	originals map[label]use
	// written maps each invalid value to the value that it has after this step, which may be the same. It covers only
	// the objects that the step may edit.
	written map[label]string
}

func (r *repairer) mend(u use) {
	isString := u.field.Node().Kind() == manifest.String
	if isString && labelvalue.Valid(u.value) || !r.run.MayEdit(u.field.Object()) {
		return
	}
	if u.field.SpellingIsLost() {
		r.run.Errorf(u.field, manifest.QuoteTheSource)
		return
	}
	if !isString {
		r.run.Edit(u.field, manifest.NewString(u.field.Text()), "since a label value must be a string")
	}
	if !labelvalue.Valid(u.value) {
		r.mendInvalid(u)
	}
}

func (r *repairer) mendInvalid(u use) {
	parent, asked := r.parentOf(u.label)
	switch {
	case placeholder.IsVariableIn(u.value):
		r.run.Errorf(u.field, "%q holds a placeholder that nothing filled in; substitute it before this step, or exclude the object", u.value)
	case u.external:
		r.run.Warnf(u.field, "%q is not a valid label value (%s), and a node or namespace selector is never rewritten; use the value that the node or namespace has",
			u.value, labelvalue.Problem(u.value))
	case asked:
		r.run.WriteString(parent, u.field, r.replacement(u))
	case !r.parentIsHidden(u.field):
		r.written[u.label] = u.value
		r.run.Warnf(u.field, "%q is not a valid label value (%s); correct it, or add %q to the keys setting to have it replaced",
			u.value, labelvalue.Problem(u.value), u.key)
	}
}

// parentIsHidden reports whether an earlier run repaired the field for an object that is now missing from the input.
// Such a repair is kept.
func (r *repairer) parentIsHidden(field manifest.Field) bool {
	parent, written := r.run.WrittenFor(field)
	return written && r.run.IsHidden(parent)
}

// replacement returns the valid form of a use's value. It reports an error if a different value has already been given
// the same form.
func (r *repairer) replacement(u use) string {
	value := r.spec.Strategy.replace(u.value)
	if value == u.value {
		return value
	}
	r.written[u.label] = value
	if first, taken := r.originals[u.withValue(value)]; !taken {
		r.originals[u.withValue(value)] = u
	} else if first.value != u.value {
		r.reportCollision(u, first, value)
	}
	return value
}

func (r *repairer) reportCollision(u, first use, value string) {
	r.run.Errorf(u.field, "%q and %q (in %s) both become %q, so selectors could not tell them apart; change one of them",
		u.value, first.value, first.field.Object(), value)
}

// checkAgainstOthers reports a value that this step did not replace, but that clashes with a replacement made elsewhere
// or no longer matches one.
func (r *repairer) checkAgainstOthers(u use) {
	if u.external {
		return
	}
	object, now := u.field.Object(), u.field.Text()
	// A value that a person wrote must not equal the replacement of another value. Only the undo record shows whether a
	// person or a step wrote a value, so the check is skipped if this step keeps no records. It is also skipped under
	// kustomize, where a step in a base may have made the replacement and kept no record.
	if r.run.FromSources() {
		r.checkEarlierStep(u)
	} else if first, taken := r.originals[u.label]; taken && r.run.KeepsRecords() && !r.run.IsRecorded(u.field) {
		r.run.Errorf(u.field, "%q is also what %q (in %s) becomes, so selectors could not tell them apart; if that value is meant, write it here too, and if not, change one of them",
			u.value, first.value, first.field.Object())
	}
	if r.run.IsEditable(object) {
		return
	}
	if first, taken := r.originals[u.withValue(now)]; taken && now != u.value && first.value != u.value {
		r.reportCollision(u, first, now)
	}
	if elsewhere, found := r.written[u.label]; found && elsewhere != now {
		r.run.Warnf(u.field, "%q stays, since this step may not edit the object, but is %q elsewhere, so labels and selectors no longer match; let the step edit this object, or keep it off the others too",
			now, elsewhere)
	}
}

// checkEarlierStep reports a value that a step in a kustomize base replaced differently than this step does.
func (r *repairer) checkEarlierStep(u use) {
	was, _ := r.run.Overwritten(u.field)
	if here, found := r.written[u.withValue(was.Text())]; found && here != was.Text() && here != u.field.Text() {
		r.run.Errorf(u.field, "an earlier step made %q into this value, and this step makes it %q elsewhere, so labels and selectors would not match; give both steps the same strategy",
			was.Text(), here)
	}
}
