package workspace

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/kascade/kascade/internal/memo"
)

// Contains reports whether a path is the folder or lies under it. It compares only the names, and follows no link.
func Contains(folder, path string) bool {
	_, inside := Within(folder, path)
	return inside
}

// Within is like Contains, and also returns the path relative to the folder, with slashes.
func Within(folder, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

// From joins a relative path to a folder. An absolute path is returned as it is.
func From(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// OrHere returns the paths or, if there are none, the current folder.
func OrHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

// Relative returns a path as seen from a folder, with slashes. If no relative path leads there, as on another Windows
// drive, it returns the whole path.
func Relative(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// workingDirs caches the working directory, which saves two system calls for each path. Only tests change the
// directory, and t.Chdir sets $PWD, so $PWD is the key. On Windows t.Chdir does not set $PWD, so the cache is not used
// there.
var workingDirs memo.Map[string, string]

// Absolute returns an absolute path, or the path itself if there is no working directory.
func Absolute(path string) string {
	if filepath.IsAbs(path) || runtime.GOOS == "windows" {
		return absolute(path)
	}
	return filepath.Join(workingDirs.Get(os.Getenv("PWD"), func() string { return absolute(".") }), path)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
