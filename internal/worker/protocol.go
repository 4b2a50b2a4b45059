package worker

import (
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/workspace"
)

// toWorker is a message from the parent: a new job, or the answer to the worker's last question.
type toWorker struct {
	Order  *order
	Answer answer
}

// toParent is a message from a worker: a question about a file, or the end of its job.
type toParent struct {
	Question *question
	Done     done
}

type order struct {
	Job   string
	Input []byte
	// Tree numbers the file system that the job reads, so that a worker can cache its files. It is 0 if the files may
	// change.
	Tree        int
	ProgramTime time.Duration
}

type done struct {
	Output []byte
	Inputs []workspace.Input
	// Limit or Failure says why there is no output. The worker exits after either.
	Limit   LimitError
	Failure string
}

// method is a method of [workspace.FS].
type method uint8

const (
	stat method = iota
	readDir
	readFile
	resolve
)

type question struct {
	Method method
	Path   string
}

type answer struct {
	Info     workspace.Info
	Entries  []workspace.DirEntry
	Data     []byte
	Resolved string
	Err      *fileError
}

func (q question) askOf(files workspace.FS) (a answer) {
	var err error
	switch q.Method {
	case stat:
		a.Info, err = files.Stat(q.Path)
	case readDir:
		a.Entries, err = files.ReadDir(q.Path)
	case readFile:
		a.Data, err = files.ReadFile(q.Path)
	case resolve:
		a.Resolved = files.Resolve(q.Path)
	}
	a.Err = fileErrorOf(err)
	return a
}

// knownErrors are the errors that errors.Is still recognises after they are sent to a worker. The more specific errors
// come first.
var knownErrors = []error{workspace.ErrBrokenLink, fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR}

// fileError is an error of a file system, as plain data.
type fileError struct {
	Text string
	// Known is the error's place in knownErrors, counted from 1.
	Known int
	// Explained is set if the file system gave a message for the user.
	Explained *diag.Diagnostic
	// Unavailable is set if the file exists in principle but cannot be read here, as in a submodule that is not checked
	// out.
	Unavailable *diag.Unavailable
}

func fileErrorOf(err error) *fileError {
	if err == nil {
		return nil
	}
	err = diag.WithoutPath(err)
	plain := &fileError{Text: err.Error()}
	plain.Explained, _ = errors.AsType[*diag.Diagnostic](err)
	plain.Unavailable, _ = errors.AsType[*diag.Unavailable](err)
	for i, known := range knownErrors {
		if errors.Is(err, known) {
			plain.Known = i + 1
			break
		}
	}
	return plain
}

func (e *fileError) Error() string { return e.Text }

func (e *fileError) Unwrap() error {
	switch {
	case e.Explained != nil:
		return e.Explained
	case e.Unavailable != nil:
		return e.Unavailable
	case e.Known > 0:
		return knownErrors[e.Known-1]
	}
	return nil
}

func (a answer) errAt(path string) error {
	if a.Err == nil {
		return nil
	}
	return &fs.PathError{Op: "read", Path: path, Err: a.Err}
}
