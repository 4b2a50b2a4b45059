package flux

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

var inputProviderKind = manifest.GroupKind{Group: operatorGroup, Kind: "ResourceSetInputProvider"}

// resourceSetUnit returns a unit whose recipe is [deploy.Unknown], since kascade does not render a ResourceSet's templates.
// The recipe has a digest of the set's input providers and of the sources that its templates name. A plan therefore also
// reports a change to a provider or a source.
func (o *owner) resourceSetUnit() deploy.Unit {
	var used []*manifest.Object
	if o.spec.Get("inputsFrom").Len() > 0 {
		used = slices.DeleteFunc(slices.Clone(o.scope.List(inputProviderKind, "")), func(provider *manifest.Object) bool { return !o.takesInputsFrom(provider) })
	}
	text := string(o.spec.JSON())
	for _, kind := range []string{gitRepository, ociRepository, helmRepository, helmChart, "Bucket"} {
		if !strings.Contains(text, kind) {
			continue
		}
		for _, source := range o.scope.List(manifest.GroupKind{Group: kinds.FluxSourceGroup, Kind: kind}, "") {
			if strings.Contains(text, source.Name()) {
				used = append(used, source)
			}
		}
	}
	specs := make([]string, len(used))
	for i, object := range used {
		specs[i] = object.ID().String() + string(object.Node().Get("spec").JSON())
	}
	slices.Sort(specs)
	return deploy.Unit{Policy: operatorPolicy(true), Source: "templates", Recipe: deploy.Unknown{
		Reason: "kascade does not render the templates of a ResourceSet; check them with flux-operator build resourceset",
		Spec:   o.spec.With("uses", manifest.NewString(digest(slices.Compact(specs)...))),
	}}
}

// takesInputsFrom reports whether the ResourceSet may take inputs from a provider. It ignores namespaces and
// matchExpressions, so it can say yes too often, but never misses a provider.
func (o *owner) takesInputsFrom(provider *manifest.Object) bool {
	for _, entry := range o.spec.Get("inputsFrom").Items() {
		matches := entry.Get("selector") != nil || entry.Get("name").Text() == provider.Name()
		for key, value := range entry.Get("selector", "matchLabels").Entries() {
			matches = matches && provider.Label(key) == value.Text()
		}
		if matches {
			return true
		}
	}
	return false
}
