package sides

import (
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kustomize"
)

// standInsFor returns placeholder objects for a unit that is not built. Each has an identity and no content. They let a
// plan count the unchanged objects, and notice that several units define the same object.
func standInsFor(outline kustomize.Outline) *graph.Build {
	outcome := &source.Outcome{}
	for _, sketch := range outline.Objects {
		if sketch.Uncertain {
			continue
		}
		if sketch.Hashed {
			sketch.Name += "-*"
		}
		if object := manifest.NewStandIn(sketch.ID); sketch.Local {
			outcome.Local = append(outcome.Local, object)
		} else {
			outcome.Objects = append(outcome.Objects, object)
		}
	}
	return &graph.Build{Outcome: outcome}
}

func isCertain(outline kustomize.Outline) bool {
	return !outline.Open && !slices.ContainsFunc(outline.Objects, func(s kustomize.Sketch) bool { return s.Uncertain })
}
