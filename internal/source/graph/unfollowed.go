package graph

import (
	"bytes"
	"context"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/workspace"
)

// Unfollowed returns the units that are missing from the graph because the unit that holds their deployers cannot be
// built. A cluster that has those deployers from an earlier commit still runs them. The deployers are read as their files
// have them, without patches, so the units are only a guess. Call it after [Graph.Follow].
func (g *Graph) Unfollowed(ctx context.Context, holder *Node) (units []*Node) {
	if !holder.hasFailed() {
		return nil
	}
	r := &round{Graph: g, objects: newIndex(nil)}
	for _, object := range g.deployersInFilesOf(holder) {
		owner := placed{object: object, in: holder}
		units = append(units, r.childrenOf(ctx, owner, r.expand(owner))...)
	}
	return units
}

// deployersInFilesOf returns the Flux and Argo CD objects in the files that a unit reads.
func (g *Graph) deployersInFilesOf(n *Node) (objects []*manifest.Object) {
	files := g.Builder.Workspace()
	for _, input := range n.Survey().Inputs {
		if input.Aspect != workspace.Content {
			continue
		}
		// A file that cannot be read or parsed gives no objects. The unit's build reports that fault.
		if data, _ := files.Read(workspace.Entry{Path: input.Path}); mentionsDeployer(manifest.ToUTF8(data)) {
			documents, _ := new(manifest.Lenient).ParseDocuments(files.Name(input.Path), data)
			objects = append(objects, documents...)
		}
	}
	return slices.DeleteFunc(objects, func(object *manifest.Object) bool { return !isDeployer(object) })
}

// mentionsDeployer reports whether a text has the API group of a deployer. That is much quicker than parsing it.
func mentionsDeployer(text []byte) bool {
	return slices.ContainsFunc(deployers, func(deployer deploy.Deployer) bool {
		return slices.ContainsFunc(deployer.Kinds, func(kind manifest.GroupKind) bool { return bytes.Contains(text, []byte(kind.Group)) })
	})
}
