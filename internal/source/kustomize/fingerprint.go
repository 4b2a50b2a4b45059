package kustomize

import (
	"hash/maphash"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// fingerprints holds a hash of each resource that is added, to tell later whether kustomize has edited the resource in
// place. Hashing a resource costs far less than converting it to an object again.
type fingerprints map[*resource.Resource]uint64

func (f fingerprints) add(r *resource.Resource) { f[r] = fingerprint(r.YNode()) }

func (f fingerprints) has(r *resource.Resource) bool {
	earlier, found := f[r]
	return found && earlier == fingerprint(r.YNode())
}

var fingerprintSeed = maphash.MakeSeed()

func fingerprint(n *yaml.Node) uint64 {
	type content struct {
		kind       yaml.Kind
		style      yaml.Style
		tag, value string
	}
	sum := maphash.Comparable(fingerprintSeed, content{n.Kind, n.Style, n.Tag, n.Value})
	for _, child := range n.Content {
		sum = maphash.Comparable(fingerprintSeed, [2]uint64{sum, fingerprint(child)})
	}
	return sum
}
