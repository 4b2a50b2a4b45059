// Package namecheck checks the Kubernetes names that a user writes in a config or a flag. Each error starts with the
// quoted name, and ends with what to write in its place.
package namecheck

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/diag"
)

// Namespace returns an error unless the API server accepts the name for a namespace.
// The empty name passes, since it stands for a setting that is left out.
func Namespace(name string) error {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return diag.Errorf("%q is not a namespace; use at most 63 lower-case letters, digits and dashes", name)
	}
	return nil
}

const keyRemedy = "use up to 63 letters, digits, '-', '_' and '.' with a letter or digit at each end, after an optional DNS name and '/'"

// LabelKey returns an error unless the API server accepts the key for a label.
func LabelKey(key string) error {
	if len(validation.IsQualifiedName(key)) > 0 {
		return diag.Errorf("%q is not a label key; "+keyRemedy, key)
	}
	return nil
}

// AnnotationKey is like [LabelKey], except that an annotation's key may have capitals before the slash.
func AnnotationKey(key string) error {
	if LabelKey(strings.ToLower(key)) != nil {
		return diag.Errorf("%q is not an annotation key; "+keyRemedy, key)
	}
	return nil
}
