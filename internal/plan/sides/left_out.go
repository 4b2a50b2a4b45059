package sides

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/graph"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

// addUnknownParts handles a changed unit that was built with parts left out, such as a remote base that is not in the
// cache. It lists as unknown each such part that differs between the sides. If no part differs, it lists the unit itself,
// provided that the change may affect one of the parts.
func (c *comparison) addUnknownParts(p *unitPair) {
	gone, added := omissionsOf(p.Earlier), omissionsOf(p.Later)
	if p.Earlier == nil || p.Later == nil {
		// A part with a digest is a piece of a chart's template that depends on the cluster, such as a call to lookup. An
		// edit to such a piece can leave the rendered objects the same, so the plan would miss it without an unknown entry.
		// A new or deleted unit shows in the plan anyway, so it needs no such entry.
		gone, added = slices.DeleteFunc(gone, hasDigest), slices.DeleteFunc(added, hasDigest)
	}
	// all has the parts that the change could alter without the plan noticing. A part with IsInPlace set is not among
	// them, since it is only one missing value and its objects are still compared. Nor is a part with a digest, since
	// the digest differs whenever the change alters the part.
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
	if !source.AreSame(localConfigOf(p.Earlier), localConfigOf(p.Later)) {
		return true
	}
	if slices.ContainsFunc(changed, func(file changedSource) bool { return c.isOnlyForOmitted(p, file) }) {
		return true
	}
	lacksBaseOrStep := slices.ContainsFunc(omitted, func(part *diag.Unavailable) bool { return part.Version != "" || part.IsStep })
	if lacksBaseOrStep && changesCopiedObject(p) {
		return true
	}
	// If only resource files of a kustomization have changed, each edit shows in full in the objects from that file.
	earlier, later := c.before.resourceFilesOf(p.Earlier), c.after.resourceFilesOf(p.Later)
	if p.Before.Fingerprint == p.After.Fingerprint &&
		!slices.ContainsFunc(changed, func(file changedSource) bool { return !earlier[file.earlier] && !later[file.later] }) {
		return false
	}
	// Any other file, such as a patch, may also be meant for a base or step that was left out. If none was left out, or if
	// the unit is a kpt package, a change that shows in some object is assumed to show in full.
	return lacksBaseOrStep && p.Node().Kind != source.Package || !showsChange(p)
}

// changesCopiedObject reports whether an object has changed that a replacement or var takes a value from.
func changesCopiedObject(p *unitPair) bool {
	changed := p.ChangedNames()
	return slices.ContainsFunc(p.After.Survey().Outline().Objects, func(s kustomize.Sketch) bool { return s.Copied && changed[s.WithoutNamespace()] })
}

// localConfigOf returns the objects that are never applied, but that a step or replacement which was left out may take
// values from. For a Kptfile it returns only the pipeline. It skips the configs of kascade's own functions, since those
// functions have run.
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

// isOnlyForOmitted reports whether the build did not read a file, but a plugin that was left out may read it. An example
// is an encrypted file that KSOPS would decrypt.
func (c *comparison) isOnlyForOmitted(p *unitPair, file changedSource) bool {
	return c.reads(p, file) &&
		!p.inputs[workspace.Input{Aspect: workspace.Content, Path: file.earlier}] && !p.inputs[workspace.Input{Aspect: workspace.Content, Path: file.later}]
}

// resourceFilesOf returns the resolved paths of the files from which kustomize took the objects of a build.
func (s *side) resourceFilesOf(b *graph.Build) map[string]bool {
	files := map[string]bool{}
	for _, object := range b.All() {
		// A generated object's position is its kustomization file with no line, so this test leaves such objects out.
		if object.Respelled() && object.Root().Position().Line > 0 {
			files[s.resolve(object.File())] = true
		}
	}
	return files
}
