package krm

import (
	"reflect"

	"github.com/kascade/kascade/internal/manifest"
)

// claims detects two steps that have the same function and id, and select the same object. Such steps share one undo
// record on the object, so each would undo the other's work. They do not clash if neither keeps records, or if
// [Session.FromSources] is set, since nothing is undone then.
type claims map[stepName]*claimants

type stepName struct{ prefix, function, id string }

type claimants struct {
	// first is the first step with this function and id. byObject is filled only once a second such step runs, which is
	// rare.
	first    *claim
	byObject map[*manifest.Object]*claim
}

type claim struct {
	run  *Run
	spec Config
}

func (c *claims) check(run *Run, spec Config) {
	if run.FromSources() {
		return
	}
	if *c == nil {
		*c = claims{}
	}
	name := stepName{run.identity.AnnotationPrefix, run.function, run.config.ID}
	steps := (*c)[name]
	if steps == nil {
		(*c)[name] = &claimants{first: &claim{run, spec}}
		return
	}
	if steps.byObject == nil {
		steps.byObject = map[*manifest.Object]*claim{}
		steps.add(steps.first)
	}
	if object := steps.add(&claim{run, spec}); object != nil {
		run.Because(WrongConfig).Errorf(object.Root(),
			"two %s steps with the id %q reach this object, and would undo each other's work; give one of them another spec.id, or exclude the object from one",
			run.function, run.config.ID)
	}
}

// add notes the objects that a step selects. It returns the first object on which the step clashes with an earlier one,
// or nil.
func (c *claimants) add(next *claim) (clash *manifest.Object) {
	for _, object := range next.run.objects {
		if !next.run.Selects(object) {
			continue
		}
		earlier := c.byObject[object]
		if earlier == nil || next.run.AskedFor(object) {
			c.byObject[object] = next
		}
		if clash == nil && earlier != nil && (earlier.run.AskedFor(object) || next.run.AskedFor(object)) &&
			(earlier.run.KeepsRecords() || next.run.KeepsRecords()) && !sameWork(earlier.spec, next.spec) {
			clash = object
		}
	}
	return clash
}

// sameWork reports whether two specs differ at most in the settings of [Mutation], such as select. That is so when a
// package and its subpackage both run the default pipeline.
func sameWork(a, b Config) bool {
	return reflect.TypeOf(a) == reflect.TypeOf(b) && sameSettings(reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem())
}

// sameSettings compares the exported fields of two structs, and of the structs that they embed, except [Mutation] and [Scope].
func sameSettings(a, b reflect.Value) bool {
	for i := range a.NumField() {
		switch member := a.Type().Field(i); {
		case member.Anonymous && (member.Type == reflect.TypeFor[Mutation]() || member.Type == reflect.TypeFor[Scope]()):
		case member.Anonymous && member.Type.Kind() == reflect.Struct:
			if !sameSettings(a.Field(i), b.Field(i)) {
				return false
			}
		case member.IsExported() && !reflect.DeepEqual(a.Field(i).Interface(), b.Field(i).Interface()):
			return false
		}
	}
	return true
}
