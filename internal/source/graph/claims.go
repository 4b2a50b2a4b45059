package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/helm"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// claims maps each file to the deployed units that read it. Such a unit is said to claim the file. The keys are paths from
// the top of the repository.
type claims map[string][]*Node

func (g *Graph) addClaims(c claims, n *Node) {
	for _, path := range g.readBy(n) {
		c[path] = append(c[path], n)
	}
}

func (g *Graph) readBy(n *Node) []string {
	return append(slices.Clip(n.found), g.reads.Get(n.Work, func() []string {
		return append(g.contentsOf(n.Survey().Inputs), g.pluginInputsOf(n)...)
	})...)
}

// pluginInputsOf handles a deployed unit whose survey failed, most often because only an Argo CD plugin can build it. It
// returns the kustomization file of each folder that the unit depends on as a whole. The unit claims those files, so that
// the kustomizations are not built by themselves. Such a build would lack what the plugin adds.
func (g *Graph) pluginInputsOf(n *Node) (paths []string) {
	if n.Deployment == nil || n.Survey().Err == nil {
		return nil
	}
	if _, isUnknown := n.Deployment.Recipe.(deploy.Unknown); isUnknown {
		return nil
	}
	for _, input := range n.Survey().Inputs {
		if file, found := kustomize.FileIn(g.Builder.Workspace().Files(), input.Path); found && input.Aspect == workspace.Subtree {
			paths = append(paths, g.relative(file))
		}
	}
	return paths
}

func (g *Graph) contentsOf(inputs []workspace.Input) (paths []string) {
	for _, input := range inputs {
		if input.Aspect == workspace.Content {
			paths = append(paths, g.relative(input.Path))
		}
	}
	return paths
}

// holds reports whether a deployed unit has claimed a candidate's file, and so replaces the candidate. A candidate is a
// unit that was found by searching folders.
func (c claims) holds(file string, candidate *Node) bool {
	if candidate.Kind == source.Deployed && !candidate.IsGuess {
		// The user has declared this root in the config file, so nothing replaces it.
		return false
	}
	if candidate.Kind != source.Plain && candidate.Kind != source.Deployed {
		return slices.ContainsFunc(c[file], func(by *Node) bool { return !c.isInChartOf(by, file) })
	}
	root, isChart := source.RootOf(candidate.Unit)
	if !isChart || len(root.ValueFiles) == 0 {
		return len(c[file]) > 0
	}
	// The candidate is a chart with one environment's values file. A unit whose entry point is a guessed chart (see
	// [source.Unit.IsGuess]) replaces the candidate only if its Flux or Argo CD object names that values file.
	return slices.ContainsFunc(c[file], func(by *Node) bool { return !by.Root.IsGuess || by.namesFile(root.ValueFiles[0]) })
}

// isInChartOf reports whether a file lies in a subfolder of a chart that a unit renders. Helm loads every file there, so
// reading such a file does not mean that the unit deploys it.
func (c claims) isInChartOf(by *Node, file string) bool {
	for dir := path.Dir(file); dir != path.Dir(dir); {
		if dir = path.Dir(dir); slices.Contains(c[path.Join(dir, helm.ChartFile)], by) {
			return true
		}
	}
	return false
}

// namesFile reports whether a file's name appears anywhere in the Flux or Argo CD object that deploys the unit.
func (n *Node) namesFile(name string) bool {
	return n.Owner() != nil && strings.Contains(string(n.Owner().Node().JSON()), name)
}

// anchor returns the path of a candidate's main file: its kustomization, Chart.yaml or Kptfile.
func (g *Graph) anchor(n *Node) string {
	return g.anchors.Get(n, func() string { return g.relative(g.Builder.MainFile(n.Unit)) })
}

// isClaimed reports whether deployed units replace a candidate. Plain manifests count as replaced only if they hold Flux
// or Argo CD objects, and every file with such an object is claimed.
func (g *Graph) isClaimed(n *Node, c claims) bool {
	if n.Kind != source.Plain {
		return c.holds(g.anchor(n), n)
	}
	return len(g.deployersIn(n, c)) == 0 && len(g.deployersIn(n, nil)) > 0
}

// GeneratesFrom reports whether a file was read to decide which units exist. For example, an ApplicationSet's git
// generator reads such files.
func (g *Graph) GeneratesFrom(path string) bool {
	file := g.relative(path)
	return slices.ContainsFunc(g.claims[file], func(n *Node) bool { return slices.Contains(n.found, file) })
}

// UsersOf returns the kustomizations among the candidates whose builds read a file.
func (g *Graph) UsersOf(path string) (users []*Node) {
	file := g.relative(path)
	for _, n := range g.candidates {
		if n.Kind == source.Kustomization && slices.Contains(g.readBy(n), file) {
			users = append(users, n)
		}
	}
	return users
}

// Builds reports whether a kustomization or a deployed unit reads a file.
func (g *Graph) Builds(path string) bool {
	return g.claims[g.relative(path)] != nil || len(g.UsersOf(path)) > 0
}
