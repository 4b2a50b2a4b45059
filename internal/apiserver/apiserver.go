// Package apiserver gives a Kubernetes API server's verdict on an object, with no cluster, by running
// the server's own code: strict decoding, defaults, the strategy of each kind, CRD schemas and admission.
// No other package imports that code.
package apiserver

import (
	"crypto/sha256"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
)

// Cluster is what Git says about an API server.
type Cluster struct {
	Version Version
	// CRDs define the custom kinds. If several define one kind, an object need satisfy only one of them.
	CRDs []*manifest.Object
	// Policies are the objects that admission reads. See [IsPolicy].
	Policies []Placed
}

// Placed is an object, with the namespace that it is applied to. Namespace is "" if the object is cluster-scoped, or if its
// namespace is not known.
type Placed struct {
	*manifest.Object
	Namespace string
}

// AppliedID returns the object's ID in the namespace that it is applied to.
func (p Placed) AppliedID() manifest.ID {
	return manifest.ID{GroupKind: p.GroupKind(), Namespace: p.Namespace, Name: p.Name()}
}

// Place pairs each object with the namespace that it is applied to. An object that names no namespace gets the given
// namespace.
func Place(objects []*manifest.Object, namespace string) []Placed {
	placed := make([]Placed, len(objects))
	for i, object := range objects {
		placed[i] = Placed{object, kinds.Resolve(object.ID(), namespace).Namespace}
	}
	return placed
}

// Cache holds the work that servers can share, so that equal objects are judged once. The zero value is ready to use.
type Cache struct {
	verdicts  memo.Map[verdictKey, *Verdict]
	outcomes  memo.Map[outcomeKey, *Outcome]
	builtIns  memo.Map[builtInKey, served]
	customs   memo.Map[customKey, *resource]
	digests   memo.Map[*manifest.Node, digest]
	policies  memo.Map[policyKey, *admissionPolicy]
	templates memo.Map[templateKey, []Problem]
}

type digest [sha256.Size]byte

func (c *Cache) digestOf(object *manifest.Object) digest {
	return c.digests.Get(object.Node(), func() digest { return sha256.Sum256(object.Node().JSON()) })
}

// Server judges objects as one cluster's API server would. It stores nothing, and is safe for concurrent use.
type Server struct {
	version  Version
	crds     map[manifest.GroupKind][]*manifest.Object
	policies []Placed
	cache    *Cache
}

// Server returns the API server of a cluster.
func (c *Cache) Server(cluster Cluster) *Server {
	s := &Server{version: cluster.Version, crds: map[manifest.GroupKind][]*manifest.Object{}, policies: cluster.Policies, cache: c}
	for _, crd := range cluster.CRDs {
		kind := kinds.DefinedKind(crd)
		s.crds[kind] = append(s.crds[kind], crd)
	}
	return s
}

// WithPolicies returns a copy of the server that has only the policies that pass a test.
func (s *Server) WithPolicies(keep func(Placed) bool) *Server {
	narrowed := *s
	narrowed.policies = slices.DeleteFunc(slices.Clone(s.policies), func(policy Placed) bool { return !keep(policy) })
	return &narrowed
}

// Verdict is the server's answer to one manifest. Callers share it, and must not change it.
type Verdict struct {
	Errors, Warnings []Problem
	// Doubtful are the errors that a placeholder such as ${APP} may have caused. Another tool fills the placeholder in
	// before a cluster sees the manifest, so these errors may be false.
	Doubtful []Problem
	// Later are the errors in the pods that a controller makes from an accepted object.
	Later []Problem
}
