package output

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/filewrite"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
	"github.com/kascade/kascade/internal/workspace"
)

// Folder returns the changes that write each object to a file of its own under dir. They also remove the files that an
// earlier run wrote there and that are no longer needed. A namespaced object with no namespace is filed under the given
// one.
func Folder(dir string, objects []*manifest.Object, namespace string) ([]filewrite.Change, error) {
	paths, err := pathsOf(objects, namespace)
	if err != nil {
		return nil, err
	}
	earlier, err := readEarlier(dir)
	if err != nil {
		return nil, err
	}
	root := workspace.Resolve(dir)
	changeOf := func(action filewrite.Action, path string) filewrite.Change {
		return filewrite.Change{
			Action: action, Name: filepath.ToSlash(filepath.Join(dir, path)),
			Root: root, Path: filepath.FromSlash(path), Edit: manifest.Edit{Before: earlier[path]},
		}
	}
	changes, errs := make([]filewrite.Change, len(objects)), make([]error, len(objects))
	parallel.Each(len(objects), func(i int) {
		if changes[i] = changeOf(filewrite.Modify, paths[i]); earlier[paths[i]] == "" {
			changes[i].Action = filewrite.Create
		}
		changes[i].Edit.After, errs[i] = contentOf(objects[i], paths[i], changes[i].Edit.Before)
	})
	for _, path := range paths {
		delete(earlier, path)
	}
	for _, stale := range slices.Sorted(maps.Keys(earlier)) {
		changes = append(changes, changeOf(filewrite.Remove, stale))
	}
	return slices.DeleteFunc(changes, func(c filewrite.Change) bool { return !c.Edit.Changed() }), errors.Join(errs...)
}

func pathsOf(objects []*manifest.Object, namespace string) ([]string, error) {
	paths, taken := make([]string, len(objects)), make(map[string]*manifest.Object, len(objects))
	parallel.Each(len(objects), func(i int) {
		id := kinds.Resolve(objects[i].ID(), namespace)
		id.Name = cmp.Or(id.Name, objects[i].GenerateName())
		paths[i] = pathOf(id)
	})
	var errs []error
	for i, object := range objects {
		if first := taken[paths[i]]; first != nil {
			errs = append(errs, diag.ErrorAt(object.Root().Position(),
				"%s is also defined at %s, and both would be written to %s; remove or rename one", object, first.Root().Position(), paths[i]))
		}
		taken[paths[i]] = object
	}
	return paths, errors.Join(errs...)
}

func contentOf(object *manifest.Object, path, earlier string) (string, error) {
	text, err := object.Document()
	if strings.HasPrefix(text, workspace.OutputMark) { // The input was itself an output folder.
		_, text, _ = strings.Cut(text, "\n")
	}
	text = workspace.OutputMark + path + "\n" + text
	if strings.HasSuffix(earlier, "\r\n") { // Keep the CRLF with which Git checks files out on Windows.
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, err
}

// readEarlier returns, by path, the content of the files that an earlier run wrote.
func readEarlier(dir string) (map[string]string, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, filewrite.Change{Name: dir}.Unwritable(err)
	}
	defer func() { _ = root.Close() }()
	var paths []string
	err = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		switch isInner := strings.Contains(path, "/"); {
		case err != nil:
			return filewrite.Change{Name: filepath.Join(dir, path)}.Unwritable(err)
		case entry.IsDir() && path != "." && (isInner || path[0] == '.'):
			return fs.SkipDir
		case isInner && entry.Type().IsRegular() && strings.HasSuffix(path, ".yaml"):
			paths = append(paths, path)
		}
		return nil
	})
	contents := make([]string, len(paths))
	parallel.Each(len(paths), func(i int) { contents[i] = readIfOurs(root, paths[i]) })
	earlier := make(map[string]string, len(paths))
	for i, content := range contents {
		if content != "" {
			earlier[paths[i]] = content
		}
	}
	return earlier, err
}

// readIfOurs returns a file's content if its first line shows that kascade wrote it at this path. It returns "" for any
// other file, and for a file that cannot be read.
func readIfOurs(root *os.Root, path string) string {
	file, err := root.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	mark := workspace.OutputMark + path
	start := make([]byte, len(mark)+1)
	// Git may have checked the file out with CRLF.
	if _, err := io.ReadFull(file, start); err != nil || strings.TrimRight(string(start), "\r\n") != mark {
		return ""
	}
	rest, err := io.ReadAll(file)
	if err != nil {
		return ""
	}
	return string(start) + string(rest)
}
