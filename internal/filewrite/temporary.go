package filewrite

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
)

// temporaryName returns a new, random path in the folder of a file. The name is hidden and does not look like a
// manifest's. It includes a hash of the file's name, so that sweep can tell which file it belongs to.
func temporaryName(path string) string {
	return filepath.Join(filepath.Dir(path), ".kascade-"+nameHash(path)+"-"+rand.Text()+".tmp")
}

func nameHash(path string) string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(filepath.Base(path))))
}

var temporaryPattern = regexp.MustCompile(`^\.kascade-([0-9a-f]+)-[A-Z2-7]+\.tmp$`)

// sweep removes the temporary files that belong to the written files, including any that a killed run left behind.
// Other temporary files stay, since another run may be writing other files in the same folder.
func sweep(written []*pendingFile) {
	type folder struct{ root, path string }
	leftovers := map[folder]map[string][]string{}
	for _, file := range written {
		at := folder{file.Root, filepath.Dir(file.Path)}
		if leftovers[at] == nil {
			leftovers[at] = temporariesIn(file.root.FS(), at.path)
		}
		for _, path := range leftovers[at][nameHash(file.Path)] {
			_ = file.root.Remove(path) // A temporary file that stays does no harm.
		}
	}
}

// temporariesIn returns a folder's temporary files by the hash in their names.
func temporariesIn(root fs.FS, dir string) map[string][]string {
	found := map[string][]string{}
	entries, _ := fs.ReadDir(root, filepath.ToSlash(dir))
	for _, entry := range entries {
		if parts := temporaryPattern.FindStringSubmatch(entry.Name()); parts != nil {
			found[parts[1]] = append(found[parts[1]], filepath.Join(dir, entry.Name()))
		}
	}
	return found
}
