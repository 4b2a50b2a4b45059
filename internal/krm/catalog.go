package krm

import (
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// Catalog is a list of functions.
type Catalog []*Function

// Named returns the function with a name such as label-propagator.
func (c Catalog) Named(name string) (*Function, error) {
	return c.find("function", name, (*Function).Name)
}

// OfKind returns the function whose config has a kind such as LabelPropagator.
func (c Catalog) OfKind(kind string) (*Function, error) {
	return c.find("kind", kind, (*Function).Kind)
}

// ForConfig returns the function that a config's kind names. A nil config or a ConfigMap names none, and gives an
// error.
func (c Catalog) ForConfig(config *manifest.Object) (*Function, error) {
	if config == nil || config.GroupKind() == kinds.ConfigMap {
		return nil, diag.Errorf("nothing says which function to run; give a functionConfig of its kind, or its name with the arguments \"fn NAME\": %s",
			strings.Join(c.Names(), ", "))
	}
	function, err := c.OfKind(config.GroupKind().Kind)
	if err != nil {
		return nil, diag.ErrorAt(config.Get("kind").Position(), "%v", err)
	}
	return function, nil
}

// Names returns the functions' names.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, f := range c {
		names[i] = f.Name()
	}
	return names
}

// CheckDistinct returns an error if the catalog is empty, holds nil, or has two functions of the same kind.
func CheckDistinct(c Catalog) error {
	if len(c) == 0 {
		return diag.Errorf("there is no function; give at least one")
	}
	seen := map[string]bool{}
	for i, f := range c {
		if f == nil {
			return diag.Errorf("function %d is nil; give what Define returned", i+1)
		}
		if seen[f.Kind()] {
			return diag.Errorf("two functions have the kind %s; give one of them another name", f.Kind())
		}
		seen[f.Kind()] = true
	}
	return nil
}

func (c Catalog) find(what, word string, wordOf func(*Function) string) (*Function, error) {
	known := make([]string, len(c))
	for i, f := range c {
		if known[i] = wordOf(f); known[i] == word {
			return f, nil
		}
	}
	return nil, diag.Errorf("unknown %s %q; %s", what, word, suggest.Remedy(word, known))
}
