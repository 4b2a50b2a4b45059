package sides

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	declareOrExclude = "; declare what installs it under roots in " + source.ConfigFile + " or, if it reaches no cluster, add it to exclude"
	excludeIfUnused  = "; if it reaches no cluster, add it to exclude in " + source.ConfigFile
	reasonUnread     = "nothing that kascade builds reads this file, but another tool may deploy it" + excludeIfUnused
	reasonHidden     = "it is in a hidden folder, which kascade does not search; name that folder as a path too" + excludeIfUnused
	reasonScript     = "the edit changes what this script sets through helm, kubectl or kustomize, and kascade does not run it" + excludeIfUnused
	reasonIgnoreList = "kascade does not apply these patterns to the files that a kustomization names or a chart holds; check that they match no such file"
	reasonUnused     = "no release here takes values from this file, and the edit changes no object" + declareOrExclude
	reasonUnshown    = "with the chart's own values this edit changes no object, but " + valuesAreGuessed
)

// maxTrials bounds the builds that [comparison.makesDifference] runs. Past it, the remaining files are listed as unknown.
const maxTrials = 200

// addUnexplainedFiles lists as unknown each changed file that manifests are made from, if no unit accounts for its edit.
func (c *comparison) addUnexplainedFiles(ctx context.Context) {
	if c.before.absent || c.after.absent || len(c.after.options.OnlyClusters) > 0 {
		// With a side missing there is nothing to compare. With --cluster, a unit of another cluster may read any file.
		return
	}
	unplanned := c.addUnplannedKustomizations(ctx)
	for _, file := range c.changedSources() {
		name := c.nameOf(file.later)
		isListed := slices.ContainsFunc(c.after.Unknown, func(u plan.Unknown) bool { return u.File != "" && c.isFile(u.File, file) }) ||
			slices.ContainsFunc(unplanned, func(dir string) bool { return workspace.Contains(dir, file.later) })
		if isListed || c.after.graph.GeneratesFrom(file.later) || c.before.graph.GeneratesFrom(file.earlier) {
			continue
		}
		if reason := c.doubtFile(ctx, file); reason != "" {
			switch {
			case file.isScript && reason == reasonUnread:
				reason = reasonScript
			case file.isHidden && reason == reasonUnread:
				reason = reasonHidden
			}
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: name, Reason: reason})
		}
	}
}

// doubtFile returns the reason why a file's edit may do more than the plan shows. It returns "" if the plan accounts for
// the edit.
func (c *comparison) doubtFile(ctx context.Context, file changedSource) (reason string) {
	if file.isIgnoreList {
		return reasonIgnoreList
	}
	reason = reasonUnread
	var changing []*unitPair
	for _, p := range c.pairs {
		if p.IsUntouched || !c.reads(p, file) {
			continue
		}
		switch isCarried := c.onlyCarries(p, file); {
		case !isCarried && (!p.Node().IsGuess || p.Before == nil || p.After == nil || p.isListed):
			return ""
		case !isCarried:
			reason = reasonUnshown
		case failure(p.Later) != nil:
			// The chart's templates may read the file, and only a build would show that.
			reason = p.Later.Reason()
		case reason == reasonUnread:
			reason = reasonUnused
		}
		// A doubted unit's objects are not compared, so they cannot show the file's edit.
		if !p.isDoubted && showsChange(p) {
			changing = append(changing, p)
		}
	}
	if slices.ContainsFunc(changing, func(p *unitPair) bool { return c.makesDifference(ctx, p, file) }) {
		return ""
	}
	return reason
}

// isFile reports whether a name, as either side spells it, refers to the changed file.
func (c *comparison) isFile(name string, file changedSource) bool {
	return c.after.resolve(name) == file.later || c.before.resolve(name) == file.earlier
}

// reads reports whether a file is an input of a unit on either side. It fills in [unitPair.inputs].
func (c *comparison) reads(p *unitPair, file changedSource) bool {
	if p.Node().Kind == source.Plain {
		// A unit of plain manifests reads every YAML file in its folder, so only the files that gave objects count.
		return slices.ContainsFunc([]*graph.Build{p.Earlier, p.Later}, func(b *graph.Build) bool {
			return slices.ContainsFunc(b.All(), func(o *manifest.Object) bool {
				return filepath.Base(o.File()) == filepath.Base(file.later) && c.isFile(o.File(), file)
			})
		})
	}
	if p.inputs == nil {
		p.inputs = map[workspace.Input]bool{}
		c.before.addInputs(p.inputs, p.Before, p.Earlier)
		c.after.addInputs(p.inputs, p.After, p.Later)
	}
	return slices.ContainsFunc([]string{file.earlier, file.later}, func(path string) bool {
		isRead := p.inputs[workspace.Input{Aspect: workspace.Content, Path: path}]
		for ; !isRead && path != filepath.Dir(path); path = filepath.Dir(path) {
			isRead = p.inputs[workspace.Input{Aspect: workspace.Subtree, Path: path}]
		}
		return isRead
	})
}

func (s *side) addInputs(to map[workspace.Input]bool, n *graph.Node, b *graph.Build) {
	if n == nil || b == nil {
		return
	}
	for _, input := range slices.Concat(n.Survey().Inputs, b.Inputs) {
		if input.Aspect == workspace.Content || input.Aspect == workspace.Subtree {
			to[workspace.Input{Aspect: input.Aspect, Path: s.files().Resolve(input.Path)}] = true
		}
	}
}

// onlyCarries reports whether a unit reads a file just because Helm loads all that is in a chart's folder.
func (c *comparison) onlyCarries(p *unitPair, file changedSource) bool {
	return file.besideChart != "" && c.reads(p, c.sourceAt(file.besideChart)) &&
		!c.after.takesValues(p.After, file.later) && !c.before.takesValues(p.Before, file.earlier)
}

// takesValues reports whether one of a unit's charts may take values from the file at a resolved path. n may be nil.
func (s *side) takesValues(n *graph.Node, path string) bool {
	return n != nil && slices.ContainsFunc(n.Survey().ValuesFiles, func(named string) bool { return s.files().Resolve(named) == path })
}

// makesDifference builds the later side of a unit with one file's edit undone, and reports whether that gives other
// objects.
func (c *comparison) makesDifference(ctx context.Context, p *unitPair, file changedSource) bool {
	if p.Before == nil || p.After == nil {
		return true
	}
	if c.trials++; c.trials > maxTrials {
		return false
	}
	old, _ := c.before.files().Files().ReadFile(file.earlier) // a file that is new becomes an empty one
	options := c.after.graph.Builder.Options
	options.Files, options.Progress = workspace.Overlay{file.later: {Data: old}}.Over(c.after.files().Files()), nil
	builder, err := source.NewBuilder(options)
	if err != nil {
		return false
	}
	outcome, err := builder.Evaluate(ctx, p.After.Unit)
	return err != nil || !source.AreSame(outcome.Objects, p.Later.Objects)
}
