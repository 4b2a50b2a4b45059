package checksum

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// IgnoreAnnotation goes on a ConfigMap, a Secret or a generator. If it is "true", no checksum covers that object.
const IgnoreAnnotation = krm.AnnotationPrefix + "no-restart"

// Source is an object in the input that decides what a pod reads. It is a ConfigMap, a Secret, or a generator. A
// generator is an object, such as a SealedSecret, from which a controller makes a ConfigMap or Secret.
type Source struct {
	Use    *kinds.ConfigUse
	Object *manifest.Object
	// Generated is set if the object is a generator.
	Generated *kinds.Generated
}

// Entry returns the source as an item of [SourcesAnnotation].
func (s Source) Entry() Entry { return Entry{Kind: s.Object.GroupKind().Kind, Name: s.Use.Name} }

// AsksToBeIgnored reports whether the source has [IgnoreAnnotation].
func (s Source) AsksToBeIgnored() bool {
	value := s.Object.Node().Get("metadata", "annotations", IgnoreAnnotation)
	return value.IsTrue() || strings.EqualFold(value.Text(), "true")
}

// Resolver finds the objects that references point to. [krm.Run] implements it.
type Resolver interface {
	// Referents returns the objects that a reference in from may mean.
	Referents(from *manifest.Object, id manifest.ID) []*manifest.Object
	// DefaultNamespace returns the namespace for objects that have none, or "".
	DefaultNamespace() string
}

// Index finds the sources of pods.
type Index struct {
	resolver Resolver
	// local holds the ConfigMaps and Secrets that are generated in one namespace. everywhere holds those that are
	// generated in every namespace, and its keys have no namespace.
	local, everywhere map[manifest.ID][]*kinds.Generated
	// Unnamed holds the generators that cannot be matched to a pod, because SOPS has encrypted the names of the Secrets
	// that they make.
	Unnamed []*manifest.Object
}

// NewIndex returns an index of the objects.
func NewIndex(objects []*manifest.Object, table kinds.Table, resolver Resolver) *Index {
	x := &Index{resolver: resolver, local: map[manifest.ID][]*kinds.Generated{}, everywhere: map[manifest.ID][]*kinds.Generated{}}
	for _, object := range objects {
		for _, generated := range table.Generated(object) {
			switch {
			case object.IsLocalConfig():
			case generated.HasEncryptedName():
				x.Unnamed = append(x.Unnamed, object)
			default:
				x.add(&generated)
			}
		}
	}
	x.Unnamed = slices.Compact(x.Unnamed)
	return x
}

func (x *Index) add(generated *kinds.Generated) {
	names := []string{generated.ID.Name}
	if generated.HasOwnName {
		// kustomize updates references only after functions have run, so a pod may still use an earlier name of the
		// generator.
		names = slices.Compact(slices.Sorted(slices.Values(generated.From.Names())))
	}
	index, id := x.everywhere, generated.ID
	if !generated.Everywhere {
		index, id = x.local, kinds.Resolve(id, x.resolver.DefaultNamespace())
	}
	for _, id.Name = range names {
		index[id] = append(index[id], generated)
	}
}

// Sources returns the sources for one of a workload's references to config. The ConfigMap or Secret of that name comes
// first, and then its generators. There can be several sources, as a controller may merge keys into a Secret.
func (x *Index) Sources(workload *manifest.Object, use *kinds.ConfigUse) []Source {
	id := kinds.Resolve(manifest.ID{GroupKind: use.Kind, Namespace: workload.ID().Namespace, Name: use.Name}, x.resolver.DefaultNamespace())
	var sources []Source
	if use.Kind == kinds.ConfigMap || use.Kind == kinds.Secret {
		if found := x.resolver.Referents(workload, id); len(found) > 0 {
			sources = append(sources, Source{Use: use, Object: found[0]})
		}
	}
	generators := slices.DeleteFunc(slices.Clone(x.local[id]), func(g *kinds.Generated) bool {
		id := manifest.ID{GroupKind: g.From.GroupKind(), Namespace: id.Namespace, Name: id.Name}
		return g.HasOwnName && !slices.Contains(x.resolver.Referents(workload, id), g.From)
	})
	if len(sources)+len(generators) == 0 {
		generators = slices.Clone(x.everywhere[manifest.ID{GroupKind: use.Kind, Name: use.Name}])
	}
	for _, generated := range inStableOrder(withoutHooks(generators), use) {
		sources = append(sources, Source{Use: use, Object: generated.From, Generated: generated})
	}
	return sources
}

// withoutHooks drops the generators that are Helm or Argo CD hooks, unless all of them are. An ordinary generator stays
// in the cluster longer than a hook.
func withoutHooks(generators []*kinds.Generated) []*kinds.Generated {
	isHook := func(g *kinds.Generated) bool { return syncpolicy.HookEvents(g.From) != "" }
	if ordinary := slices.DeleteFunc(slices.Clone(generators), isHook); len(ordinary) > 0 {
		return ordinary
	}
	return generators
}

// inStableOrder sorts generators by kind and content. Their order and names in the input differ between kpt and
// kustomize, and must not affect the checksum.
func inStableOrder(generators []*kinds.Generated, use *kinds.ConfigUse) []*kinds.Generated {
	slices.SortFunc(generators, func(a, b *kinds.Generated) int {
		return cmp.Or(cmp.Compare(a.From.GroupKind().Kind, b.From.GroupKind().Kind),
			bytes.Compare(a.Spec(use).CanonicalJSON(), b.Spec(use).CanonicalJSON()))
	})
	return generators
}
