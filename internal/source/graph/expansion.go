package graph

import (
	"slices"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// expansion holds the units that one Flux or Argo CD object deploys. It also holds the files and the lookups of other
// objects that were needed to work those units out. It is not modified once it is made.
type expansion struct {
	units []deploy.Unit
	// fingerprints[i] identifies the settings of units[i]. [Graph.nodeWith] makes the unit's [Work.Fingerprint] from it.
	fingerprints []string
	// read has the files that were read, as paths from the top of the repository.
	read    []string
	inputs  []workspace.Input
	answers []answer
}

type expansionKey struct {
	object                   *manifest.Object
	root, cluster, namespace string
}

// expansions caches the expansions of one Flux or Argo CD object. Each round of [Graph.Follow] may find more objects, so
// the same lookups may get other answers and give another expansion. Every expansion is kept, since the other side of a
// plan goes through the same rounds.
type expansions struct {
	mutex sync.Mutex
	known []*expansion
}

// query is one call of Lookup, Providers or List. For List, id has no name. withGenerators is set for Providers.
type query struct {
	id             manifest.ID
	labelKey       string
	withGenerators bool
}

// answer records a query, and the objects that it returned.
type answer struct {
	query
	objects []*manifest.Object
}

// expand returns the units that a Flux or Argo CD object deploys. It reuses an earlier expansion if each of that
// expansion's lookups still gives the same objects.
func (r *round) expand(owner placed) *expansion {
	key := expansionKey{owner.object, owner.in.Root.Key, owner.in.Cluster, owner.in.Namespace}
	all := r.expansions.Get(key, func() *expansions {
		if r.reuseExpansions == nil {
			return &expansions{}
		}
		return &expansions{known: r.reuseExpansions(key)}
	})
	all.mutex.Lock()
	defer all.mutex.Unlock()
	s := &scope{Sources: r.Builder.NewSources(), round: r, placed: owner}
	for _, e := range all.known {
		if !slices.ContainsFunc(e.answers, func(a answer) bool { return !slices.Equal(a.objects, s.find(a.query)) }) {
			return e
		}
	}
	units := deployerOf(owner.object.GroupKind()).Units(owner.object, s)
	e := &expansion{units: units[:min(len(units), maxUnits+1)], inputs: s.Inputs(), answers: s.answers}
	e.read, all.known = r.contentsOf(e.inputs), append(all.known, e)
	for i := range e.units {
		e.units[i].Assumptions = slices.Concat(e.units[i].Assumptions, s.Assumptions)
		e.fingerprints = append(e.fingerprints, fingerprintOfDeployed(&e.units[i], e.units[i].Namespace))
	}
	return e
}
