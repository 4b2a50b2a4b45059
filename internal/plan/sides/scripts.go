package sides

import (
	"path/filepath"
	"slices"

	"github.com/kascade/kascade/internal/script"
	"github.com/kascade/kascade/internal/workspace"
)

// maxScriptBytes keeps a large binary with no extension from being read just for its first line.
const maxScriptBytes = 1 << 20

// isScript reports whether a file on the later side is a script or a workflow. name is its path from the folder that is being
// searched. A file with no extension, such as bin/deploy, is a script if its #! line names a shell.
func isScript(path, name string) bool {
	return script.IsName(name) || filepath.Ext(path) == "" && hasShebang(path)
}

// hasShebang reads a file straight from the disk. Reading it through Git would stop the plan at any changed binary that is
// in Git LFS, or that git-crypt has locked.
func hasShebang(path string) bool {
	var disk workspace.Disk
	if info, err := disk.Stat(path); err != nil || info.Size > maxScriptBytes {
		return false
	}
	text, _ := disk.ReadFile(path) // A file that cannot be read is no script.
	return script.HasShebang(text)
}

// deployingLinesOf returns a script's [script.DeployingLines] on each side.
func (c *comparison) deployingLinesOf(file changedSource) (earlier, later string) {
	texts := c.contentsOf(file)
	return script.DeployingLines(string(texts[0])), script.DeployingLines(string(texts[1]))
}

// editsDeployingLines reports whether the change edits what a script deploys.
func (c *comparison) editsDeployingLines(file changedSource) bool {
	earlier, later := c.deployingLinesOf(file)
	return earlier != later
}

// withoutRenamedScripts drops the scripts that are only renamed: one file loses all its [script.DeployingLines], and another, which
// had none, gains the same lines.
func (c *comparison) withoutRenamedScripts(files []changedSource) []changedSource {
	lost, gained := map[string][]changedSource{}, map[string][]changedSource{}
	for _, file := range files {
		if !file.isScript {
			continue
		}
		switch earlier, later := c.deployingLinesOf(file); {
		case later == "":
			lost[earlier] = append(lost[earlier], file)
		case earlier == "":
			gained[later] = append(gained[later], file)
		}
	}
	var renamed []changedSource
	for lines := range lost {
		if len(lost[lines]) == len(gained[lines]) {
			renamed = slices.Concat(renamed, lost[lines], gained[lines])
		}
	}
	return slices.DeleteFunc(files, func(file changedSource) bool { return slices.Contains(renamed, file) })
}
