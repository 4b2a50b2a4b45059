package source

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	gitignore "github.com/monochromegane/go-gitignore"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/kpt"
	"github.com/kascade/kascade/internal/source/kustomize"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	ignoreFile = ".krmignore"

	noteKustomizeInput = "skipped, as it is input to a kustomization, which is not built inside a Kptfile's package"
)

// packageWalk finds a package's files and subpackages by kpt's rules. Hidden folders are read. Each package has its own
// .krmignore, and a .krmignore cannot hide a subpackage.
type packageWalk struct {
	*rendering
	root           string
	found          []inputFile
	kustomizations []*workspace.Folder
}

// place is what a folder inherits during a walk: its package, and that package's .krmignore.
type place struct {
	owner  *kptPackage
	ignore gitignore.IgnoreMatcher
	// ignored is set under an ignored folder, where the walk only looks for subpackages.
	ignored bool
}

func (r *rendering) walkPackage() (*kptPackage, []inputFile) {
	folder, fault := r.files.Open(r.unit.Dir)
	if fault != nil {
		r.unreadable = append(r.unreadable, fault)
		return &kptPackage{dir: r.unit.Dir}, nil
	}
	w := &packageWalk{rendering: r, root: folder.Resolved}
	root := w.visitPackage(folder)
	inputs := r.toolingOf(w.kustomizations)
	return root, slices.DeleteFunc(w.found, func(s inputFile) bool {
		if inputs[s.resolved] {
			r.note(s.Path, noteKustomizeInput)
		}
		return inputs[s.resolved]
	})
}

func (w *packageWalk) visitPackage(folder *workspace.Folder) *kptPackage {
	p := &kptPackage{dir: folder.Path}
	w.visit(folder, place{owner: p, ignore: w.ignoreRules(folder)})
	slices.SortFunc(p.children, func(a, b *kptPackage) int { return cmp.Compare(a.dir, b.dir) })
	return p
}

func (w *packageWalk) visit(folder *workspace.Folder, at place) {
	if !at.ignored && kustomize.IsIn(folder) {
		w.kustomizations = append(w.kustomizations, folder)
	}
	for _, child := range folder.Children {
		here := at
		here.ignored = at.ignored || at.ignore.Match(child.Path, child.IsFolder)
		switch {
		case child.Name == ".git" || w.unread[child.Resolved] || w.excludes(child):
		case child.IsFolder && !child.IsLink:
			w.descend(child, here)
		case here.ignored:
		case child.IsFolder:
			w.note(child.Path, noteLinkedFolder)
		case child.MayBeManifest() || child.Name == kpt.Name:
			w.found = append(w.found, inputFile{Entry: entryOf(child.Path), resolved: child.Resolved, root: w.root, owner: at.owner})
		}
	}
}

func (w *packageWalk) descend(child workspace.Child, at place) {
	folder, fault := w.files.Enter(child)
	switch {
	case fault != nil:
		w.unreadable = append(w.unreadable, fault)
	case folder.HasFile(kpt.Name):
		at.owner.children = append(at.owner.children, w.visitPackage(folder))
	default:
		w.visit(folder, at)
	}
}

// ignoreRules reads a package's .krmignore. It uses the same library as kpt, since that library's patterns differ from
// Git's in small ways.
func (w *packageWalk) ignoreRules(folder *workspace.Folder) gitignore.IgnoreMatcher {
	var rules []byte
	if folder.HasFile(ignoreFile) {
		path := filepath.Join(folder.Path, ignoreFile)
		data, fault := w.files.Read(entryOf(path))
		if fault != nil {
			w.unreadable = append(w.unreadable, fault)
		}
		text, fault := manifest.Decode(w.files.Name(path), data)
		if fault != nil {
			w.unreadable = append(w.unreadable, fault)
		}
		for line := range bytes.Lines([]byte(text)) {
			// The library panics on a pattern with no name in it, such as "!" or "/".
			if len(bytes.Trim(line, "!/ \r\n")) > 0 {
				rules = append(rules, line...)
			}
		}
	}
	return gitignore.NewGitIgnoreFromReader(folder.Path, bytes.NewReader(rules))
}
