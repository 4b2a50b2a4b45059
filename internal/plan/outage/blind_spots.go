package outage

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/reference"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// blindSpot is a part of a cluster whose objects are not known. It is either a [match.Unit] that could not be built in full,
// or the output of an installer object whose chart or manifests kascade does not render.
type blindSpot struct {
	name string
	// cluster and namespace say where the unknown objects are. An empty value means that they may be anywhere.
	cluster, namespace string
	changed            bool
	// fluxOwner is the Kustomization or HelmRelease of a unit that could not be built. It is nil for other blind spots.
	fluxOwner *match.Pair
}

// blindSpotAt returns the name of a blind spot that may have objects in a namespace of p's cluster, or "". With onlyChanged
// it skips the blind spots that the change does not touch, since an unchanged blind spot cannot take over a deleted object.
func (s *Surroundings) blindSpotAt(p *match.Pair, namespace string, onlyChanged bool) string {
	return s.blindSpotWhere(p, namespace, func(spot blindSpot) bool { return spot.changed || !onlyChanged })
}

// HasUnseenNeighbours reports whether an object's namespace may hold objects that the plan cannot see, such as those of a
// chart that is not in the cache.
func (s *Surroundings) HasUnseenNeighbours(p *match.Pair) bool {
	return s.blindSpotAt(p, p.ID.Namespace, false) != ""
}

// blindSpotWhere is like blindSpotAt, and looks only at the blind spots that pass a test.
func (s *Surroundings) blindSpotWhere(p *match.Pair, namespace string, passes func(blindSpot) bool) string {
	if s.blindSpots == nil {
		s.blindSpots = s.findBlindSpots()
	}
	for _, spot := range s.blindSpots {
		if reference.MayBeSame(spot.cluster, p.ClusterKey()) && reference.MayBeSame(spot.namespace, namespace) && passes(spot) {
			return spot.name
		}
	}
	return ""
}

func (s *Surroundings) findBlindSpots() []blindSpot {
	spots, followed := []blindSpot{}, s.FollowedInstallers()
	for i := range s.After.Units {
		if unit := &s.After.Units[i]; unit.Unbuilt {
			spots = append(spots, blindSpot{unit.OwnerName(), unit.ClusterKey(), unit.Namespace, !unit.Untouched, s.fluxOwnerOf(unit)})
		} else if unit.Partial {
			for _, namespace := range namespacesOf(unit) {
				spots = append(spots, blindSpot{"a part that was left out", unit.ClusterKey(), namespace, unit.PartDiffers, nil})
			}
		}
	}
	for _, p := range s.Pairs {
		installer := s.Kinds.Of(p.ID.GroupKind).Installs
		if installer != nil && !followed[p] && !p.Local && isBuilt(p.After.Object) {
			spots = append(spots, blindSpot{p.Name(), p.ClusterKey(), installer.NamespaceOf(p.After.Object, p.ID.Namespace), s.ChangeOf(p) != nil, nil})
		}
	}
	return spots
}

func (s *Surroundings) fluxOwnerOf(unit *match.Unit) *match.Pair {
	if d := s.DeploymentOf(unit); d != nil && unit.Deployer() != syncpolicy.ArgoCD {
		return d.Source
	}
	return nil
}

// namespacesOf returns the namespaces of a unit's known objects. The unit's unknown objects are most likely in the same
// namespaces.
func namespacesOf(unit *match.Unit) (namespaces []string) {
	for _, object := range unit.Objects {
		if id := object.ID(); id.Namespace != "" {
			namespaces = append(namespaces, id.Namespace)
		}
	}
	if len(namespaces) == 0 {
		return []string{unit.Namespace}
	}
	return slices.Compact(slices.Sorted(slices.Values(namespaces)))
}

// isBuilt reports whether an object exists and has its content. The plan skips building a unit that the change cannot
// affect, and fills that unit with stand-ins, which have an ID and no content.
func isBuilt(object *manifest.Object) bool { return object != nil && object.Node() != nil }
