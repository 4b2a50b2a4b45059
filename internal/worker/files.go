package worker

import (
	"sync"

	"github.com/kascade/kascade/internal/workspace"
)

// maxRememberedBytes bounds what a worker keeps of the files of earlier jobs.
const maxRememberedBytes = 16 << 20

// parentFiles is the [workspace.FS] of a job. It asks the parent process for each file. It caches the answers between
// jobs, since many kustomize overlays read the same base.
type parentFiles struct {
	send    func(toParent)
	answers chan answer

	mutex      sync.Mutex
	tree       int
	limits     *limits
	remembered map[treeQuestion]answer
	bytes      int
}

type treeQuestion struct {
	tree int
	question
}

func (f *parentFiles) begin(tree int, limits *limits) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.tree, f.limits = tree, limits; f.remembered == nil || f.bytes > maxRememberedBytes {
		f.remembered, f.bytes = map[treeQuestion]answer{}, 0
	}
}

func (f *parentFiles) ask(m method, path string) answer {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := treeQuestion{f.tree, question{m, path}}
	a, known := f.remembered[key]
	if !known {
		f.send(toParent{Question: &key.question})
		if a, known = <-f.answers; !known {
			return answer{Err: &fileError{Text: "kascade has stopped"}}
		}
		if f.tree != 0 {
			f.remembered[key], f.bytes = a, f.bytes+len(path)+len(a.Data)
		}
	}
	f.limits.count(len(a.Data))
	return a
}

func (f *parentFiles) Stat(path string) (workspace.Info, error) {
	a := f.ask(stat, path)
	return a.Info, a.errAt(path)
}

func (f *parentFiles) ReadDir(path string) ([]workspace.DirEntry, error) {
	a := f.ask(readDir, path)
	return a.Entries, a.errAt(path)
}

func (f *parentFiles) ReadFile(path string) ([]byte, error) {
	a := f.ask(readFile, path)
	return a.Data, a.errAt(path)
}

func (f *parentFiles) Resolve(path string) string { return f.ask(resolve, path).Resolved }
