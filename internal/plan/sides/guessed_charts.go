package sides

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
)

const valuesAreGuessed = "nothing here says which values it is installed with; declare it under roots in " + source.ConfigFile

// chartOf returns the path of a declared root or a guessed chart, and "" for any other unit. A guessed chart is one that
// nothing here deploys, so its values are a guess. See [source.Unit.IsGuess].
func chartOf(n *graph.Node) string {
	root, _ := source.RootOf(n.Unit)
	return root.Path
}

// explainedCharts returns the charts whose edits change the objects of some unit that is built from them. It also fills in
// c.shown.
func (c *comparison) explainedCharts() map[string]bool {
	explained := map[string]bool{}
	c.shown = map[string]bool{}
	if !slices.ContainsFunc(c.pairs, func(p *unitPair) bool { return p.Node().Root.IsGuess && !p.IsUntouched }) {
		return explained
	}
	for _, p := range c.pairs {
		if p.IsUntouched || p.Node().Kind != source.Deployed || !showsChange(p) {
			continue
		}
		explained[chartOf(p.Node())] = true
		for _, name := range c.changedFiles(p) {
			c.shown[c.after.files().Resolve(name)] = true
		}
	}
	for _, p := range c.pairs {
		if p.Node().IsGuess && !p.IsUntouched {
			explained[chartOf(p.Node())] = explained[chartOf(p.Node())] || c.isShownElsewhere(p)
		}
	}
	return explained
}

// isShownElsewhere reports whether each changed file of a unit is also read by some deployed unit whose objects change.
func (c *comparison) isShownElsewhere(p *unitPair) bool {
	changed := c.changedFiles(p)
	return len(changed) > 0 && !slices.ContainsFunc(changed, func(name string) bool { return !c.shown[c.after.files().Resolve(name)] })
}

// addUnknownChart lists as unknown a changed chart that nothing here deploys. With its own values, the chart either fails
// to render or gives the same objects as before.
func (c *comparison) addUnknownChart(p *unitPair) {
	if c.changesOnlyPaperwork(p) {
		return
	}
	unknown := c.unknownOf(p)
	p.isListed = true
	switch failed := cmp.Or(failure(p.Later), failure(p.Earlier)); {
	case failed == nil:
		unknown.Reason = "with its own values the chart gives the same objects, but " + valuesAreGuessed
	case failed.Unavailable() != nil:
		unknown.Reason = failed.Reason()
	default:
		unknown.Reason = failed.Reason() + "; " + valuesAreGuessed
	}
	unknown.Reason += c.otherChangedFiles(p, unknown.File)
	c.after.Unknown = append(c.after.Unknown, unknown)
}

// changesOnlyPaperwork reports whether all that has changed in a chart's unit is its documents, its tests, and
// the comments or layout of its values.
func (c *comparison) changesOnlyPaperwork(p *unitPair) bool {
	return c.changesOnly(p, func(name string) bool {
		inside := below(c.after.files().Resolve(p.After.Dir), c.after.files().Resolve(name))
		return isPaperwork(inside) || isValuesInChart(inside) && c.keepsValues(c.sourceAt(c.after.files().Resolve(name)))
	})
}
