package rules

import (
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

// dryRun is what one of kascade's functions reports about a unit's objects. A rule reads these results instead of repeating
// the function's logic.
type dryRun struct {
	results []krm.Result
	// originals maps each clone that the function edited to the unit's own object.
	originals map[*manifest.Object]*manifest.Object
}

// runWithDefaults runs a function, with its defaults, on clones of the unit's objects.
func (u *unit) runWithDefaults(function *krm.Function) dryRun {
	clones := slices.Concat(u.Objects, u.Parents)
	originals := make(map[*manifest.Object]*manifest.Object, len(clones))
	for i, object := range clones {
		clones[i] = object.Clone()
		originals[clones[i]] = object
	}
	session := krm.Session{Namespace: u.Namespace}
	session.Run(krm.NewStep(function, krm.DefaultSpec(function)), clones)
	return dryRun{session.Results, originals}
}

// resultsOf returns a function's results for the unit. If the unit's pipeline ran the function, resultsOf takes the results
// of that run, since it used the user's config. It leaves out that run's errors, which the rule function-error reports. If
// the pipeline did not run the function, resultsOf runs it with its defaults.
func (u *unit) resultsOf(function *krm.Function) dryRun {
	if !slices.Contains(u.Functions, function.Name()) {
		return u.runWithDefaults(function)
	}
	return dryRun{results: slices.DeleteFunc(slices.Clone(u.Results), func(result krm.Result) bool {
		return result.Function != function.Name() || result.Severity == krm.Error
	})}
}

// because returns the results that have the given reason and are about an object.
func (d dryRun) because(reason krm.Reason) []krm.Result {
	var results []krm.Result
	for _, result := range d.results {
		if result.Reason == reason && result.Field.Object() != nil {
			results = append(results, result)
		}
	}
	return results
}

// original returns the object that a result is about, as it is in the unit.
func (d dryRun) original(result krm.Result) *manifest.Object {
	if original, found := d.originals[result.Field.Object()]; found {
		return original
	}
	return result.Field.Object()
}

// field returns a result's field without the function's edits, which are not in the user's input.
func (d dryRun) field(result krm.Result) manifest.Field {
	// Reading a malformed field records a fault on the object, so this reads a clone.
	return d.original(result).Clone().Root().Follow(result.Field.Path())
}

// relay makes a finding of each result. The message is the function's, and the remedy is the rule's.
func (r report) relay(d dryRun, results []krm.Result) {
	for _, result := range results {
		r.addf(d.field(result), "%s", result.Message)
	}
}
