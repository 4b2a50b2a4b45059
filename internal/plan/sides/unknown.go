package sides

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/workspace"
)

// unknownOf returns the unknown entry for a unit, with no reason yet. It names the changed file, the unit's owner
// and the versions.
func (c *comparison) unknownOf(p *unitPair) plan.Unknown {
	n := p.Node()
	unknown := plan.Unknown{File: n.Position().File, Cluster: n.Cluster}
	if changed := c.changedFiles(p); len(changed) > 0 && p.Before != nil && p.Before.Fingerprint == p.After.Fingerprint {
		// The entry names the changed file that most likely matters. A values file comes first, and a Markdown file last,
		// since Helm loads every file in a chart's folder.
		unknown.File = changed[max(0, slices.IndexFunc(changed, func(name string) bool { return !isDocument(name) }))]
		if at := slices.IndexFunc(changed, func(name string) bool { return c.after.takesValues(n, c.after.resolve(name)) }); at >= 0 {
			unknown.File = changed[at]
		}
	}
	if owner := n.Owner(); owner != nil {
		unknown.Resource, unknown.APIVersion = kinds.Resolve(owner.ID(), n.Parent.Namespace), owner.APIVersion()
	}
	unknown.From, unknown.To = versionOf(p.Before, p.Earlier), versionOf(p.After, p.Later)
	return unknown
}

func versionOf(n *graph.Node, b *graph.Build) (version string) {
	if n != nil && n.Deployment != nil {
		version = n.Deployment.Version
	}
	if version == "" && b != nil && b.Unavailable() != nil {
		version = b.Unavailable().Version
	}
	return version
}

// changedFiles returns the names of the changed files among the unit's inputs on the later side.
func (c *comparison) changedFiles(p *unitPair) []string {
	if p.After == nil || p.Later == nil {
		return nil
	}
	return c.changedAmong(slices.Concat(p.After.Survey().Inputs, p.Later.Inputs))
}

// changedAmong returns the names of the changed files among some inputs on the later side.
func (c *comparison) changedAmong(inputs []workspace.Input) (names []string) {
	for _, input := range inputs {
		for _, path := range c.difference.ChangedFiles(input) {
			if name := c.nameOf(path); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// nameOf turns an absolute path on the later side into the name that a plan shows. The name is relative to the working
// directory, unless the user gave the side as an absolute path.
func (c *comparison) nameOf(path string) string {
	if filepath.IsAbs(c.after.path) {
		return filepath.ToSlash(path)
	}
	return workspace.Relative(c.after.files().Resolve("."), path)
}

// addUnknownUnit lists as unknown a touched unit that could not be built on one side or both.
func (c *comparison) addUnknownUnit(p *unitPair) {
	unknown := c.unknownOf(p)
	if p.Later != nil && p.Later.Err != nil {
		unknown.Reason = p.Later.Reason()
	} else {
		unknown.Reason = c.before.prefix + p.Earlier.Reason()
	}
	unknown.Reason += c.otherChangedFiles(p, unknown.File)
	c.after.Unknown = append(c.after.Unknown, unknown)
}

// otherChangedFiles returns a suffix for an entry's reason, which lists the unit's changed files other than the named one.
func (c *comparison) otherChangedFiles(p *unitPair, named string) string {
	others := slices.DeleteFunc(c.changedFiles(p), func(name string) bool { return name == named })
	if p.Before == nil || len(others) == 0 {
		return ""
	}
	return " (also changed: " + phrase.ListSome(others) + ")"
}
