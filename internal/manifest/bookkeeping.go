package manifest

import (
	"regexp"
	"strings"
)

const (
	helmFileAnnotation    = "postrenderer.helm.sh/postrender-filename"
	kustomizeIDAnnotation = "kustomize.config.k8s.io/id"
	// buildPrefix starts the annotations that kpt and kustomize keep on an object while they work on it.
	buildPrefix = "internal.config.kubernetes.io/"
)

// IsBookkeeping reports whether an annotation belongs to kpt, kustomize or Helm.
// Functions keep these, and never hash or copy them.
func IsBookkeeping(key string) bool {
	switch key {
	case PathAnnotation.LegacyKey, IndexAnnotation.LegacyKey, IDAnnotation.LegacyKey, kustomizeIDAnnotation, helmFileAnnotation,
		"config.kubernetes.io/origin", "internal.kpt.dev/upstream-identifier":
		return true
	}
	return strings.HasPrefix(key, buildPrefix) || strings.HasPrefix(key, "internal.config.k8s.io/")
}

// DropAnnotations removes the annotations whose keys match, and the map if that empties it.
func (o *Object) DropAnnotations(match func(key string) bool) {
	before := o.root.Get("metadata", "annotations")
	after := before
	for key := range before.Entries() {
		if match(key) {
			after = after.With(key, nil)
		}
	}
	if after == before {
		return
	}
	if after.Len() == 0 {
		after = nil
	}
	o.Get("metadata", "annotations").Set(after)
}

// PreviousNames returns the names that the object had earlier in a kustomize build, oldest first.
// While a function runs, references still hold one of them.
func (o *Object) PreviousNames() []string { return o.history("previousNames") }

// Names returns the object's previous names, and then its present one.
func (o *Object) Names() []string { return append(o.PreviousNames(), o.Name()) }

// PreviousNamespaces is like PreviousNames, and has "default" where there was no namespace.
func (o *Object) PreviousNamespaces() []string { return o.history("previousNamespaces") }

// Affixes are the prefixes and suffixes that kustomize has put around a name. They can be compared with ==.
type Affixes struct{ prefixes, suffixes string }

// Affixes returns what kustomize has put around the object's name.
func (o *Object) Affixes() Affixes {
	return Affixes{o.Annotation(buildPrefix + "prefixes"), o.Annotation(buildPrefix + "suffixes")}
}

// EndLike reports whether one list of prefixes ends with the other, and likewise the suffixes. kustomize appends each
// layer's prefix to the list, so "base-,prod-" ends like "prod-" and unlike "base-,test-". It uses this test to choose
// which of several objects with the same original name a reference means.
func (a Affixes) EndLike(other Affixes) bool {
	alike := func(x, y string) bool {
		return x == "" || y == "" || strings.HasSuffix(","+x, ","+y) || strings.HasSuffix(","+y, ","+x)
	}
	return alike(a.prefixes, other.prefixes) && alike(a.suffixes, other.suffixes)
}

func (o *Object) history(name string) []string {
	if list := o.Annotation(buildPrefix + name); list != "" {
		return strings.Split(list, ",")
	}
	return nil
}

var generatorHash = regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`)

// WithoutGeneratorHash removes the hash that kustomize's generators add to the end of a name.
func WithoutGeneratorHash(name string) string { return generatorHash.ReplaceAllString(name, "") }
