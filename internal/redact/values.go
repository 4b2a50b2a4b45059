package redact

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kascade/kascade/internal/manifest"
)

// IsValueOf returns a function that reports whether a text is one of the object's secret values. Use it before showing
// a text from the object's metadata, where an alias can put a secret value too.
func IsValueOf(object *manifest.Object) func(text string) bool {
	values := sync.OnceValue(func() sets.Set[string] { return sets.New(object.SecretValues()...) })
	return func(text string) bool { return values().Has(text) }
}
