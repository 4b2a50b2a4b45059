package kustomize

import (
	"slices"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	// maxKeptBaseBytes bounds the memory that a worker spends on built bases. That memory is estimated at bytesPerNode for
	// each YAML node.
	maxKeptBaseBytes = 16 << 20
	bytesPerNode     = 200
	// maxBaseFileBytes bounds the files of one base, so that a large one does not push all the others out.
	maxBaseFileBytes = 512 << 10
)

// builtBases has the results of the bases that a worker has built. Many overlays list the same base,
// and kustomize would build it again for each.
type builtBases struct {
	byKey map[baseKey]*builtBase
	bytes int64
}

func newBuiltBases() *builtBases { return &builtBases{byKey: map[baseKey]*builtBase{}} }

// add keeps a base, and makes room for it by dropping others at random.
func (k *builtBases) add(key baseKey, base *builtBase) {
	drop := func(key baseKey) {
		if old := k.byKey[key]; old != nil {
			k.bytes -= old.bytes
			delete(k.byKey, key)
		}
	}
	drop(key)
	for other := range k.byKey {
		if k.bytes+base.bytes <= maxKeptBaseBytes {
			break
		}
		drop(other)
	}
	k.byKey[key], k.bytes = base, k.bytes+base.bytes
}

// baseKey identifies a built base. It holds everything that the result depends on, except the files that the base's
// kustomization names.
type baseKey struct {
	// shownAs is the name of the kustomization file in dir, as messages show it. text is that file's content.
	dir, shownAs, text string
	confine            string
}

// builtBase holds the resources of a base, just as kustomize hands them to the overlay. Copying the YAML nodes is enough,
// since kustomize keeps all that it knows of a resource, such as its earlier names, in the resource's annotations.
type builtBase struct {
	nodes []*yaml.Node
	// objects[i] is the object for nodes[i]. It records which file and line the resource came from.
	objects []*manifest.Object
	// calls are the file system calls that the base's build made. bytesRead is the total size of the files that the build
	// read.
	calls     []call
	bytesRead int64
	// entered has the base's own folder, and then those of the bases and Components that it includes.
	entered []string
	// isUnrestricted is set if the base was built with no load restrictions.
	isUnrestricted bool
	// bytes estimates how much memory the base takes.
	bytes int64
}

// progress is how far a build had come when it entered a kustomization.
type progress struct {
	calls, entered, sideEffects int
	bytesRead                   int64
}

func (b *build) progress() progress {
	return progress{len(b.journal.calls), len(b.entered), b.sideEffects(), b.bytesRead}
}

// sideEffects returns a number that grows whenever the build does something that reusing a base would not repeat, such
// as noting a Secret's value, leaving a part out, or reporting a result.
func (b *build) sideEffects() int {
	return b.unusual + b.secrets.Added() + b.gaps.all + len(b.parser.Repeats) + len(b.Runner.Session.Results)
}

// isUsual reports whether a kustomization runs no plugin or chart, and hands its overlay nothing but resources.
// Vars, configurations, CRDs and an OpenAPI schema would also change how the overlay is built.
func isUsual(k types.Kustomization) bool {
	return len(k.Generators)+len(k.Transformers)+len(k.Validators)+len(k.HelmCharts)+
		len(k.Vars)+len(k.Configurations)+len(k.Crds)+len(k.OpenAPI) == 0 //nolint:staticcheck // deprecated, and still built
}

// mayShareBases reports whether this build may keep and reuse bases. It reports false if the build has a setting that
// changes what a base gives: an OpenAPI schema, buildMetadata, access to the network, or an [orphan] to leave out.
func (b *build) mayShareBases() bool {
	return !b.hasOwnSchema && !b.hasBuildMetadata && !b.AllowRemote && len(b.orphans) == 0
}

// keepBase remembers the resources of a base that has just been built. It keeps nothing if reusing them could give another
// result than a new build, or if the base is too large.
func (b *build) keepBase(key baseKey, start progress, resources []*resource.Resource) {
	size, isTop := b.bytesRead-start.bytesRead, len(b.inProgress) == 0
	if isTop || !b.mayShareBases() || b.sideEffects() != start.sideEffects || size > maxBaseFileBytes || hasClash(resources) {
		return
	}
	base := &builtBase{
		calls: slices.Clone(b.journal.calls[start.calls:]), bytesRead: size, entered: slices.Clone(b.entered[start.entered:]),
		isUnrestricted: b.LoadRestrictor == Unrestricted,
	}
	copies := nodeCopies{}
	for _, r := range resources {
		base.nodes, base.objects = append(base.nodes, copies.of(r.YNode())), append(base.objects, b.objects[r].Clone())
	}
	if base.bytes = size + bytesPerNode*int64(len(copies)); base.bytes <= maxKeptBaseBytes {
		b.bases.add(key, base)
	}
}

// hasClash reports whether two resources may have the same identity, as after a patch that renames one. kustomize reports
// such a clash against the overlay. If the base were reused, the error would name the base instead.
func hasClash(resources []*resource.Resource) bool {
	ids := make(map[sourceID]bool, len(resources))
	for _, r := range resources {
		ids[sourceIDOf(r.CurId())] = true
	}
	return len(ids) < len(resources)
}

// reuseBase returns the config of a [hook] that adds the resources from an earlier build of a base. It reports false if
// there is no such build, or if one of the base's files has changed since.
func (b *build) reuseBase(key baseKey) (config string, isReused bool) {
	base := b.bases.byKey[key]
	if base == nil || !b.mayShareBases() || base.isUnrestricted && b.LoadRestrictor != Unrestricted ||
		slices.ContainsFunc(base.entered, b.wouldBeCycle) || !b.journal.repeat(base.calls) {
		return "", false
	}
	b.entered = append(b.entered, base.entered...)
	return b.addHook(&hook{transform: func(resources resmap.ResMap) error {
		copies := nodeCopies{}
		for i, node := range base.nodes {
			r := &resource.Resource{RNode: *yaml.NewRNode(copies.of(node))}
			b.objects[r] = base.objects[i].Clone()
			if err := resources.Append(r); err != nil {
				return err
			}
		}
		return b.count(key.shownAs, base.bytesRead)
	}}), true
}

// wouldBeCycle applies kustomize's rule against cycles. It reports whether a base's folder is, or contains, the folder of
// a kustomization that is still being built.
func (b *build) wouldBeCycle(dir string) bool {
	return slices.ContainsFunc(b.inProgress, func(user string) bool { return workspace.Contains(dir, user) })
}

// nodeCopies makes deep copies of YAML trees, since kustomize edits nodes in place. If two trees share a node, their
// copies share the copy of that node.
type nodeCopies map[*yaml.Node]*yaml.Node

func (c nodeCopies) of(node *yaml.Node) *yaml.Node {
	if node == nil || c[node] != nil {
		return c[node]
	}
	clone := new(*node)
	c[node], clone.Content = clone, slices.Clone(node.Content)
	for i, child := range node.Content {
		clone.Content[i] = c.of(child)
	}
	clone.Alias = c.of(node.Alias)
	return clone
}
