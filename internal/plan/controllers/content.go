package controllers

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// Content describes the data that a controller reads from the ConfigMaps or Secrets that an object refers to.
type Content struct {
	Kind manifest.GroupKind
	// Path is the dotted path of the reference in the referring object, such as spec.sshKey. It may also lead to a list of
	// references.
	Path string
	// Key is the one data key that the controller reads. If it is empty, the controller reacts only to a new name.
	Key string
}

// Names returns the names that an object refers to.
func (c *Content) Names(object *manifest.Node) (names []string) {
	references := at(object, c.Path)
	if references.Kind() == manifest.Map {
		references = manifest.NewList(references)
	}
	for _, reference := range references.Items() {
		names = append(names, reference.Get("name").Text())
	}
	return names
}

// Differs reports whether two versions of a ConfigMap or Secret differ in the content that the controller reads.
func (c *Content) Differs(before, after *manifest.Node) bool {
	return !slices.Equal(c.parts(before), c.parts(after))
}

// staysTheSame reports whether an edit to the references leaves the controller with the same content, as when a ConfigMap is
// only renamed. A ConfigMap or Secret that is not in the input is compared by name.
func (c *Content) staysTheSame(edit *Edit) bool {
	if c == nil || c.Key == "" {
		return false
	}
	var sides [2][]string
	for side, object := range list(edit.Before, edit.After) {
		for _, name := range c.Names(object) {
			before, after := edit.Find(manifest.ID{GroupKind: c.Kind, Namespace: edit.ID.Namespace, Name: name})
			if named := list(before, after)[side]; named != nil {
				sides[side] = append(sides[side], c.parts(named)...)
			} else {
				sides[side] = append(sides[side], "named "+name)
			}
		}
		slices.Sort(sides[side])
	}
	return slices.Equal(sides[0], sides[1])
}

// hashedAsWritten lists the kinds in a NodePool's config that HyperShift hashes as raw text. For these kinds, even an edit
// to a comment replaces the machines.
var hashedAsWritten = list("ImageContentSourcePolicy", "ImageDigestMirrorSet", "ClusterImagePolicy")

// parts returns the content under Key, in a form that is equal whenever HyperShift sees no change. HyperShift decodes and
// sorts most manifests in a ConfigMap, so their comments, layout and order make no difference.
func (c *Content) parts(object *manifest.Node) []string {
	data, undecoded := kinds.DataOf(c.Kind, object)
	text := cmp.Or(data[c.Key], undecoded[c.Key])
	if c.Kind == kinds.Secret {
		return list(text)
	}
	file, err := manifest.ParseFile(c.Key, []byte(text))
	if err != nil || len(file.Objects) == 0 {
		return list(text)
	}
	digests := make([]string, len(file.Objects))
	for i, inner := range file.Objects {
		if slices.Contains(hashedAsWritten, inner.GroupKind().Kind) {
			return list(text)
		}
		digests[i] = inner.Node().Digest()
	}
	slices.Sort(digests)
	return digests
}
