package workspace

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Aspect is the kind of question that a build asks about a path. A build is one rendering of manifests, such as a run
// of kustomize or Helm.
type Aspect uint8

// The aspects of a path.
const (
	// Presence is whether the path exists, what type it has and where its links lead.
	Presence Aspect = iota
	// Content is a file's bytes.
	Content
	// Listing is the names and types in a folder.
	Listing
	// Subtree is everything at or under a path, which may be a file. It is noted when a build may depend on files that
	// were not seen being read, such as those of a plugin that kascade does not run.
	Subtree
)

// Input is one thing that a build's result depends on. A file that the build looked for and did not find is an Input
// too.
type Input struct {
	Aspect Aspect
	// Path is absolute.
	Path string
}

// Recorder is an [FS] that notes an [Input] for each call of its methods.
type Recorder struct {
	FS

	mutex  sync.Mutex
	inputs map[Input]bool
}

// Record returns a recorder that passes its calls on to the files.
func Record(files FS) *Recorder { return &Recorder{FS: files, inputs: map[Input]bool{}} }

// Add notes an input.
func (r *Recorder) Add(aspect Aspect, path string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.inputs[Input{aspect, Absolute(path)}] = true
}

// AddAll notes inputs that were read through another recorder.
func (r *Recorder) AddAll(inputs []Input) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, input := range inputs {
		r.inputs[input] = true
	}
}

// Inputs returns what has been noted, in order of path.
func (r *Recorder) Inputs() []Input {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(r.inputs), func(a, b Input) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Aspect, b.Aspect))
	})
}

// Stat notes the path's [Presence].
func (r *Recorder) Stat(path string) (Info, error) {
	r.Add(Presence, path)
	return r.FS.Stat(path)
}

// Resolve notes the path's [Presence].
func (r *Recorder) Resolve(path string) string {
	r.Add(Presence, path)
	return r.FS.Resolve(path)
}

// ReadDir notes the folder's [Listing].
func (r *Recorder) ReadDir(path string) ([]DirEntry, error) {
	r.Add(Listing, path)
	return r.FS.ReadDir(path)
}

// ReadFile notes the file's [Content].
func (r *Recorder) ReadFile(path string) ([]byte, error) {
	r.Add(Content, path)
	return r.FS.ReadFile(path)
}
