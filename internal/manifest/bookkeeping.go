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

// IsBookkeeping reports whether an annotation is one that kpt, kustomize or Helm adds for its own use. A function must
// leave such an annotation in place, and must not hash it or copy it to another object.
func IsBookkeeping(key string) bool {
	switch key {
	case PathAnnotation.LegacyKey, IndexAnnotation.LegacyKey, IDAnnotation.LegacyKey, kustomizeIDAnnotation, helmFileAnnotation,
		"config.kubernetes.io/origin", "internal.kpt.dev/upstream-identifier":
		return true
	}
	return strings.HasPrefix(key, buildPrefix) || strings.HasPrefix(key, "internal.config.k8s.io/")
}

// DropAnnotations removes the annotations whose keys match. If that leaves metadata.annotations empty, it removes the
// map too.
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

// PreviousNames returns the names that the object had earlier in a kustomize build, oldest first. kustomize updates
// references only at the end of a build, so a function may see other objects refer to this one by an earlier name.
func (o *Object) PreviousNames() []string { return o.history("previousNames") }

// Names returns the object's previous names, and then its present one.
func (o *Object) Names() []string { return append(o.PreviousNames(), o.Name()) }

// PreviousNamespaces is like PreviousNames, for namespaces. It has "default" where the object had no namespace.
func (o *Object) PreviousNamespaces() []string { return o.history("previousNamespaces") }

// Affixes are the prefixes and suffixes that kustomize has put around a name. They can be compared with ==.
type Affixes struct{ prefixes, suffixes string }

// Affixes returns what kustomize has put around the object's name.
func (o *Object) Affixes() Affixes {
	return Affixes{o.Annotation(buildPrefix + "prefixes"), o.Annotation(buildPrefix + "suffixes")}
}

// EndLike reports whether one list of prefixes ends with the other, and likewise the suffixes. kustomize appends each
// layer's prefix to the list, so "base-,prod-" ends like "prod-" and unlike "base-,test-". An empty list ends like any
// other. kustomize uses this test when a reference could mean several objects with the same original name.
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
