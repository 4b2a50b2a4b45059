package kustomize

import (
	"bytes"
	"slices"

	"github.com/kascade/kascade/internal/workspace"
)

// journal is a [workspace.FS] that writes down every call with its answer, in order. A later build
// can make the same calls, and so find out whether its own files are the same.
type journal struct {
	workspace.FS
	calls []call
}

// call repeats one recorded call on another file system, and reports whether the answer is the same.
type call func(files workspace.FS) (isSame bool)

func (j *journal) Stat(path string) (workspace.Info, error) {
	info, err := j.FS.Stat(path)
	j.calls = append(j.calls, func(files workspace.FS) bool {
		other, otherErr := files.Stat(path)
		return other == info && isSameError(otherErr, err)
	})
	return info, err
}

func (j *journal) ReadDir(path string) ([]workspace.DirEntry, error) {
	entries, err := j.FS.ReadDir(path)
	j.calls = append(j.calls, func(files workspace.FS) bool {
		other, otherErr := files.ReadDir(path)
		return slices.Equal(other, entries) && isSameError(otherErr, err)
	})
	return entries, err
}

func (j *journal) ReadFile(path string) ([]byte, error) {
	data, err := j.FS.ReadFile(path)
	j.calls = append(j.calls, func(files workspace.FS) bool {
		other, otherErr := files.ReadFile(path)
		return bytes.Equal(other, data) && isSameError(otherErr, err)
	})
	return data, err
}

func (j *journal) Resolve(path string) string {
	resolved := j.FS.Resolve(path)
	j.calls = append(j.calls, func(files workspace.FS) bool { return files.Resolve(path) == resolved })
	return resolved
}

func (j *journal) OriginOf(path string) string {
	origin := workspace.OriginOf(j.FS, path)
	j.calls = append(j.calls, func(files workspace.FS) bool { return workspace.OriginOf(files, path) == origin })
	return origin
}

// repeat makes the calls of an earlier build, and reports whether all of them get the same answers.
// If they do, they become part of this journal.
func (j *journal) repeat(calls []call) bool {
	if slices.ContainsFunc(calls, func(isSame call) bool { return !isSame(j.FS) }) {
		return false
	}
	j.calls = append(j.calls, calls...)
	return true
}

func isSameError(a, b error) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Error() == b.Error()
}
