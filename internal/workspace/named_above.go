package workspace

import (
	"path/filepath"
	"regexp"
)

var pathThatGoesUp = regexp.MustCompile(`[\w./-]*\.\./[^\s"',;\]}\\]+`)

// FilesNamedAbove guesses which files outside dir another program reads, given that program's config as JSON. Each word
// that contains "../" counts as a path relative to dir, whether or not the file exists. Folders are left out, since a
// folder such as "../.." may hold the whole repository.
func FilesNamedAbove(files FS, dir string, config []byte) (paths []string) {
	for _, word := range pathThatGoesUp.FindAll(config, -1) {
		path := filepath.Join(dir, string(word))
		if !IsFolder(files, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
