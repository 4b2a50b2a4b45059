package reference

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// MakerOf returns an object whose controller may make the target, or nil. No table can list every operator, so MakerOf
// guesses: it looks for an object that mentions the target's name, or whose name is part of the target's. It tries only the
// objects for which isCandidate returns true.
func (g *Graph[S]) MakerOf(target manifest.ID, isCandidate func(*Member[S]) bool) *Member[S] {
	for _, m := range g.MayMakeIn(target.Namespace) {
		if isCandidate(m) && g.mayMake(m, target) {
			return m
		}
	}
	return nil
}

// MayMakeIn returns the objects that may cause other objects to appear in a namespace, such as Jobs and custom resources. It
// leaves out the objects that install whole manifests, such as a HelmRelease.
func (g *Graph[S]) MayMakeIn(namespace string) []*Member[S] {
	makers, known := g.makers[namespace]
	if !known {
		makers = slices.DeleteFunc(slices.Clone(g.In(namespace)), func(m *Member[S]) bool { return !g.mayMakeAny(m) })
		if namespace != "" {
			makers = append(makers, g.MayMakeIn("")...)
		}
		g.makers[namespace] = makers
	}
	return makers
}

func (g *Graph[S]) mayMakeAny(m *Member[S]) bool {
	switch kind := m.ID.GroupKind; {
	case g.kinds.Of(kind).Installs != nil:
		return false
	case kind == kinds.Service:
		return placeholder.IsInName(m.ID.Name) || m.Object.Node().Get("metadata", "annotations").Len() > 0
	default:
		return isOperatorKind(kind) || kind == kinds.StatefulSet || kind == kinds.Job || placeholder.IsInName(m.ID.Name)
	}
}

// isOperatorKind reports whether a kind's controller may make objects that package kinds does not list. It is false for the
// kinds of Kubernetes and Flux.
func isOperatorKind(kind manifest.GroupKind) bool {
	return kinds.IsThirdParty(kind) && !kinds.IsWithin(kind.Group, "fluxcd.io")
}

func (g *Graph[S]) mayMake(m *Member[S], target manifest.ID) bool {
	kind, row := m.ID.GroupKind, g.kinds.Of(m.ID.GroupKind)
	switch {
	case kind == target.GroupKind:
		return placeholder.IsInName(m.ID.Name)
	case len(row.Generates) > 0:
		return slices.ContainsFunc(g.kinds.Offers(m.Object), func(o kinds.Offer) bool { return o.ID.GroupKind == target.GroupKind && placeholder.IsInName(o.ID.Name) })
	case kind == kinds.StatefulSet:
		return target.GroupKind == kinds.PersistentVolumeClaim && strings.Contains(target.Name, "-"+m.ID.Name+"-")
	case kind == kinds.Service: // OpenShift makes the Secret that an annotation names.
		return target.GroupKind == kinds.Secret && hasValue(m.Object.Node().Get("metadata", "annotations"), target.Name)
	case kind == kinds.Job: // The Job's script may create the target.
		return slices.ContainsFunc(g.kinds.PodTemplates(m.Object.Clone()), func(pods kinds.Template) bool { return runsWith(pods.Spec, target.Name) })
	case !isOperatorKind(kind):
		return false
	case slices.ContainsFunc(LinksOf(g.kinds, m), func(link Link[S]) bool { return link.Target == target }):
		return false // An object that refers to the target does not make it.
	case !row.Workload && (kinds.HasReferences(kind) || len(row.Selectors) > 0):
		return false // A route or a monitor only points to other objects.
	case kinds.IsClusterAPI(kind) && target.Group != "":
		return false // Cluster API's objects often share a name with the templates that they need, and do not make those.
	default:
		return strings.Contains("-"+target.Name+"-", "-"+m.ID.Name+"-") || hasValue(m.Object.Node().Get("spec"), target.Name)
	}
}

func runsWith(pod manifest.Field, word string) bool {
	for _, path := range []string{"containers[].command[]", "containers[].args[]", "containers[].env[].value"} {
		if slices.ContainsFunc(pod.All(path), func(f manifest.Field) bool { return strings.Contains(f.Node().Text(), word) }) {
			return true
		}
	}
	return false
}

func hasValue(node *manifest.Node, text string) bool {
	return node.Any(func(value *manifest.Node) bool { return value.Text() == text })
}
