package rules

import (
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

var unknownIgnore = &Rule{
	ID: "unknown-ignore", Severity: krm.Warning,
	Summary: "The " + krm.LintIgnoreAnnotation + " annotation names a rule that does not exist",
	Fix:     "use an ID that `kascade explain` lists",
}

// checkIgnoreList reports the unknown rule IDs in an object's ignore annotation. It cannot be the object field of
// unknownIgnore: it reads the list of all rules, which would make an initialization cycle.
func checkIgnoreList(r report, s *subject) {
	list := s.Annotation(krm.LintIgnoreAnnotation)
	if list == "" {
		return
	}
	field := s.Get("metadata", "annotations", krm.LintIgnoreAnnotation)
	if field.IsCiphertext() {
		return
	}
	for _, id := range manifest.SplitAtCommas(list) {
		if _, err := Named(id); err != nil {
			cause, remedy := diag.Parts(err)
			r.withFix("%s", remedy).addf(field, "%s", cause)
		}
	}
}

func (f Finding) isIgnored() bool {
	object := f.Field.Object()
	return object != nil && krm.ListsName(object.Annotation(krm.LintIgnoreAnnotation), f.Rule.ID)
}
