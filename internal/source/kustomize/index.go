package kustomize

import (
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source/remote"
	"github.com/kascade/kascade/internal/workspace"
)

// Index reads and builds the kustomizations in one tree of files. It caches what each kustomization names, so that
// [Index.Predict] and [Index.Outline] need no build. Several goroutines may use it at once.
type Index struct {
	Files *workspace.Workspace
	// Parsed, if set, is shared with other indexes.
	Parsed *Parsed

	// overlay and base are set by [Index.With]. overlay holds the in-memory files that Files includes. base is the index
	// of the same tree without them.
	overlay workspace.Overlay
	base    *Index

	folders      memo.Map[string, *Folder]
	sketches     memo.Map[string, Outline]
	texts        memo.Map[string, *text]
	alterations  memo.Map[*Folder, func(kind string) bool]
	replacements memo.Map[*Folder, []types.Replacement]
	cached       remote.Folders
	ownParsed    Parsed
	// kept has a [keptBuild] for each folder that was given to Keep.
	kept sync.Map
}

// IsFileName reports whether a name is one of those that a kustomization file may have.
func IsFileName(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), name)
}

// IsIn reports whether a folder has a kustomization file.
func IsIn(folder *workspace.Folder) bool {
	return folder.HasFile(konfig.RecognizedKustomizationFileNames()...)
}

// FileIn returns the kustomization file of a folder.
func FileIn(files workspace.FS, dir string) (path string, found bool) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		path = filepath.Join(dir, name)
		if info, err := files.Stat(path); err == nil && !info.IsDir() {
			return path, true
		}
	}
	return "", false
}

// With returns an index in which some files are replaced by in-memory copies. The new index reuses what x has read of all
// other files.
func (x *Index) With(overlay workspace.Overlay) *Index {
	if len(overlay) == 0 {
		return x
	}
	files := x.Files.Files()
	return &Index{Files: x.Files.Over(overlay.Over(files)), Parsed: x.parsed(), overlay: overlay.Resolved(files), base: x}
}

// isOverlaid reports whether the overlay has a file at or under a resolved path.
func (x *Index) isOverlaid(path string) bool {
	for file := range x.overlay {
		if workspace.Contains(path, file) {
			return true
		}
	}
	return false
}

// Of returns what the kustomization in a resolved folder names.
func (x *Index) Of(dir string) *Folder {
	if x.base != nil && !x.isOverlaid(dir) {
		return x.base.Of(dir)
	}
	return x.folders.Get(dir, func() *Folder {
		recorder := workspace.Record(x.Files.Files())
		r := folderReader{&Folder{dir: dir}, x.Files.Over(recorder), recorder, x.parsed()}
		r.read()
		r.inputs = recorder.Inputs()
		return r.Folder
	})
}

// closure returns the kustomizations that a build of a folder enters, once each.
func (x *Index) closure(dir string) []*Folder {
	folders, seen := []*Folder{x.Of(x.Files.Resolve(dir))}, map[string]bool{}
	for i := 0; i < len(folders); i++ {
		for _, base := range folders[i].bases {
			if !seen[base] {
				seen[base], folders = true, append(folders, x.Of(base))
			}
		}
	}
	return folders
}

// Predict returns the inputs of a folder's build, without building it. complete is false if the result may depend on more
// than those inputs, such as a program or the network.
func (x *Index) Predict(dir string, options Options) (inputs []workspace.Input, complete bool) {
	inputs, complete = []workspace.Input{{Aspect: workspace.Presence, Path: workspace.Absolute(dir)}}, true
	for _, f := range x.closure(dir) {
		inputs = append(inputs, f.inputs...)
		// A remote base, chart or program makes the inputs incomplete only if a flag allows it. Without the flag, that
		// part gives the same result on every run: it comes from local files or the cache, fails, or is left out.
		if f.hasRemote && options.AllowRemote || f.hasCharts && options.EnableHelm || f.mayRunPrograms() && options.AllowExec ||
			f.hasPluginFolders && (options.AllowRemote || options.EnableHelm || options.LoadRestrictor == Unrestricted) {
			complete = false
		}
	}
	return inputs, complete
}

// maxVisits bounds the total number of times that one build enters a kustomization. In a chain of bases that each include
// the next one twice, that number doubles with each base.
const maxVisits = 10_000

func (x *Index) checkSize(dir string) error {
	visits := map[string]int{}
	var count func(dir string) int
	count = func(dir string) int {
		if visits[dir] == 0 {
			visits[dir] = 1 // this ends a cycle, which kustomize reports
			total := 1
			for _, base := range x.Of(dir).bases {
				total = min(total+count(base), maxVisits+1)
			}
			visits[dir] = total
		}
		return visits[dir]
	}
	if count(x.Files.Resolve(dir)) <= maxVisits {
		return nil
	}
	return x.errorIn(dir, "the build passes the limit of %d bases and components, each counted as often as it is included; "+
		"look for bases that include one another more than once, or split the build", maxVisits)
}

// errorIn returns an error about a folder's build as a whole.
func (x *Index) errorIn(dir, format string, args ...any) error {
	if path, found := FileIn(x.Files.Files(), dir); found {
		return x.Files.Errorf(path, format, args...)
	}
	return x.Files.Errorf(dir, format, args...)
}

// HasCharts reports whether a folder's build names a Helm chart, whether local or remote.
func (x *Index) HasCharts(dir string) bool {
	return slices.ContainsFunc(x.closure(dir), func(f *Folder) bool { return f.hasCharts })
}

// Charts returns one function for each local chart in a folder's build. The function reports whether the chart's files
// contain a text. If there is a local chart, Charts also returns every file that the kustomizations name, since any of
// them may hold values for it.
func (x *Index) Charts(dir string) (mentions []func(text string) bool, named []string) {
	folders := x.closure(dir)
	for _, folder := range folders {
		mentions = append(mentions, folder.localCharts...)
	}
	for i := 0; len(mentions) > 0 && i < len(folders); i++ {
		named = slices.Concat(named, folders[i].Tooling, folders[i].Resources, []string{folders[i].File})
	}
	return mentions, named
}
