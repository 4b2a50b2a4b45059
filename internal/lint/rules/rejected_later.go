package rules

import (
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
)

// longestSuffixedName is the longest name with which a StatefulSet can make pods. Each pod gets a label whose value is the
// name, a dash and a hash of up to ten characters.
const longestSuffixedName = validation.LabelValueMaxLength - 11

// Most of this rule's findings come from the API server. See judgeParts and [apiserver.Verdict.Later].
var rejectedLater = &Rule{
	ID: "rejected-later", Severity: krm.Warning,
	Summary: "An object is accepted, but the Jobs, claims, pods or metric queries that it makes are not",
	Fix:     "correct it; the API server accepts the object, and then rejects what its controller makes",
	object: only(kinds.StatefulSet, func(r report, s *subject) {
		if size := len(s.Name()); size > longestSuffixedName && len(validation.IsDNS1123Label(s.Name())) == 0 {
			r.withFix("shorten the name to %d bytes", longestSuffixedName).addf(s.Get("metadata", "name"),
				"the name has %d bytes, which is too long for the controller-revision-hash label of the pods", size)
		}
	}),
}
