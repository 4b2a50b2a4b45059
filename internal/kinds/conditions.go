package kinds

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// This file has helpers that build conditions on an object's fields, for the tables in this package.

// fieldIs returns a test for whether a field has one of the values. An absent field has the value "".
func fieldIs(path string, values ...string) func(*manifest.Node) bool {
	return func(object *manifest.Node) bool { return slices.Contains(values, object.At(path).Text()) }
}

func fieldIsNot(path, value string) func(*manifest.Node) bool {
	return func(object *manifest.Node) bool { return !fieldIs(path, value)(object) }
}

func hasItems(path string) func(*manifest.Node) bool {
	return func(object *manifest.Node) bool { return object.At(path).Len() > 0 }
}

func lacksMark(annotation string, values ...string) func(*manifest.Node) bool {
	return func(object *manifest.Node) bool {
		return !slices.Contains(values, object.Annotation(annotation))
	}
}

func anyItem(list *manifest.Node, test func(*manifest.Node) bool) bool {
	for _, item := range list.Items() {
		if test(item) {
			return true
		}
	}
	return false
}
