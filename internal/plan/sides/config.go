package sides

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/config"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/project"
	"github.com/kascade/kascade/internal/workspace"
)

// addConfigEdits lists as unknown the edits to kascade's config file whose effect does not show as a change to an object.
func (c *comparison) addConfigEdits(change *project.Change) {
	file := change.ConfigFile()
	for _, edit := range change.GateEdits() {
		c.after.Unknown = append(c.after.Unknown, plan.Unknown{File: file, From: edit.From, To: edit.To, Reason: edit.Reason()})
	}
	for _, root := range change.After.Config.Roots {
		dir := workspace.Absolute(filepath.Join(c.after.options.Repository.Top, root.Path))
		isOld := slices.ContainsFunc(change.Before.Config.Roots, func(old config.Root) bool { return path.Clean(old.Path) == path.Clean(root.Path) })
		if !isOld && c.before.files().Has(c.difference.Translate(dir)) && c.difference.Differs(workspace.Input{Aspect: workspace.Subtree, Path: dir}) {
			c.after.Unknown = append(c.after.Unknown, plan.Unknown{
				File: file, To: root.Path,
				Reason: "the change both declares a root and edits its files, so its objects show as new; declare it in a change of its own",
			})
		}
	}
}
