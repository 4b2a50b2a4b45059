package sides

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/match"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// addUnknownParts handles a touched unit that was built with parts left out. It lists as unknown each part that differs
// between the sides or, if none does, the unit itself where the change may reach a part.
func (c *comparison) addUnknownParts(p *unitPair) {
	gone, added := omissionsOf(p.Earlier), omissionsOf(p.Later)
	if p.Earlier == nil || p.Later == nil { // a new or deleted unit is reported anyway, so its parts with a digest need no entry
		gone, added = slices.DeleteFunc(gone, hasDigest), slices.DeleteFunc(added, hasDigest)
	}
	// A part with a digest needs no guess, since the digest differs whenever the change reaches it.
	all := slices.DeleteFunc(slices.Concat(added, gone), func(part *diag.Unavailable) bool { return part.IsInPlace || hasDigest(part) })
	for _, part := range omissionsOf(p.Earlier) {
		same := func(other *diag.Unavailable) bool { return isSamePart(part, other) }
		if at := slices.IndexFunc(added, same); at >= 0 {
			added, gone = slices.Delete(added, at, at+1), slices.DeleteFunc(gone, func(other *diag.Unavailable) bool { return other == part })
		}
	}
	// Both sides list their parts in the same order, so pairing by index matches a new version with its old one.
	for i := range max(len(gone), len(added)) {
		unknown := c.unknownOf(p)
		unknown.From, unknown.To = "", ""
		if i < len(gone) {
			unknown.From, unknown.Reason = gone[i].Version, c.before.prefix+gone[i].Text()
		}
		if i < len(added) {
			unknown.To, unknown.Reason, unknown.File = added[i].Version, added[i].Text(), cmp.Or(added[i].File, unknown.File)
		}
		c.after.Unknown = append(c.after.Unknown, unknown)
	}
	if len(all) > 0 && len(gone)+len(added) == 0 && c.mayReach(p, all) {
		unknown := c.unknownOf(p)
		unknown.Reason = "the change may reach a part that was left out: " + all[0].Text() + c.otherChangedFiles(p, unknown.File)
		c.after.Unknown = append(c.after.Unknown, unknown)
	}
}

func isSamePart(a, b *diag.Unavailable) bool {
	return a.Text() == b.Text() && a.Version == b.Version && a.Digest == b.Digest
}

func hasDigest(part *diag.Unavailable) bool { return part.Digest != "" }

func omissionsOf(b *graph.Build) []*diag.Unavailable {
	if b == nil {
		return nil
	}
	return slices.Clone(b.Omitted)
}

// mayReach reports whether the change to a unit may affect the parts that were left out on both sides.
func (c *comparison) mayReach(p *unitPair, omitted []*diag.Unavailable) bool {
	var changed []changedSource
	for _, name := range c.changedFiles(p) {
		// A Markdown file that the build did not read is skipped, since a plugin is unlikely to read it either.
		if file := c.sourceAt(c.after.files().Resolve(name)); !isDocument(name) || !c.isOnlyForOmitted(p, file) {
			changed = append(changed, file)
		}
	}
	if !areSame(localConfigOf(p.Earlier), localConfigOf(p.Later)) {
		return true
	}
	if slices.ContainsFunc(changed, func(file changedSource) bool { return c.isOnlyForOmitted(p, file) }) {
		return true
	}
	lacksBaseOrStep := slices.ContainsFunc(omitted, func(part *diag.Unavailable) bool { return part.Version != "" || part.IsStep })
	if lacksBaseOrStep && changesCopiedObject(p) {
		return true
	}
	// Otherwise an edit to one of a kustomization's resource files shows in full in the objects from that file.
	earlier, later := c.before.resourceFilesOf(p.Earlier), c.after.resourceFilesOf(p.Later)
	if p.Before.Fingerprint == p.After.Fingerprint &&
		!slices.ContainsFunc(changed, func(file changedSource) bool { return !earlier[file.earlier] && !later[file.later] }) {
		return false
	}
	// Any other file, such as a patch, may be meant for a missing base or step too. If nothing like that is missing,
	// a change that shows in some object is taken to show in full.
	return lacksBaseOrStep && p.Node().Kind != source.Package || !showsChange(p)
}

// changesCopiedObject reports whether an object has changed that a replacement or var takes a value from.
func changesCopiedObject(p *unitPair) bool {
	changed := p.ChangedNames()
	return slices.ContainsFunc(p.After.Survey().Outline().Objects, func(s kustomize.Sketch) bool { return s.Copied && changed[match.WithoutNamespace(s.ID)] })
}

// localConfigOf returns the objects that are never applied, and that a missing step or replacement may take values from.
// Of a Kptfile only the pipeline counts. kascade's own configs do not count, since their steps have run.
func localConfigOf(b *graph.Build) (configs []*manifest.Object) {
	for _, object := range b.Local {
		if kpt.Is(object) {
			configs = append(configs, manifest.NewObject(manifest.NewMap().With("pipeline", object.Node().Get("pipeline")), ""))
		} else if object.GroupKind().Group != krm.Group {
			configs = append(configs, object)
		}
	}
	return configs
}

// isOnlyForOmitted reports whether a file is in a folder that a missing plugin may read, and the build did not read it.
// A file that KSOPS would decrypt is such a file.
func (c *comparison) isOnlyForOmitted(p *unitPair, file changedSource) bool {
	return c.reads(p, file) &&
		!p.inputs[workspace.Input{Aspect: workspace.Content, Path: file.earlier}] && !p.inputs[workspace.Input{Aspect: workspace.Content, Path: file.later}]
}

// resourceFilesOf returns the resolved paths of the files from which kustomize took the objects of a build.
func (s *side) resourceFilesOf(b *graph.Build) map[string]bool {
	files := map[string]bool{}
	for _, object := range b.All() {
		// A generated object names its kustomization, but no line in it.
		if object.Respelled() && object.Root().Position().Line > 0 {
			files[s.resolve(object.File())] = true
		}
	}
	return files
}
