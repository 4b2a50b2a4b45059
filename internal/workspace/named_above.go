package workspace

import (
	"path/filepath"
	"regexp"
)

var pathThatGoesUp = regexp.MustCompile(`[\w./-]*\.\./[^\s"',;\]}\\]+`)

// FilesNamedAbove guesses which files outside a folder another program reads, from the JSON of that program's config. It
// takes each word with ../ in it for a path from the folder. The files need not exist. Folders are left out, since one may
// hold the whole repository.
func FilesNamedAbove(files FS, dir string, config []byte) (paths []string) {
	for _, word := range pathThatGoesUp.FindAll(config, -1) {
		path := filepath.Join(dir, string(word))
		if !IsFolder(files, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
