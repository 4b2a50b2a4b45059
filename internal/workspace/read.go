package workspace

import (
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/parallel"
)

// Entry is a file to read.
type Entry struct {
	Path string
	// Named is set if the user named the file, and did not just name a folder that holds it.
	Named bool
}

// Progress is told how far a long task has come. Several goroutines may call it.
type Progress interface {
	// Start begins a task with the given number of parts, which is 0 if they cannot be counted. A task whose name is
	// empty is not shown.
	Start(task string, parts int)
	Advance(parts int)
}

// IsStream reports whether a path is standard input or a pipe.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return path == Stdin || err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// Load reads and parses files in parallel, and returns them in order. A file that cannot be read comes back with its
// Errors set. Load itself fails only if the input is over the size limit, and then parses nothing.
func (w *Workspace) Load(entries []Entry, progress Progress) ([]*manifest.File, error) {
	sizes, faults := make([]int64, len(entries)), make([]*diag.Diagnostic, len(entries))
	parallel.Each(len(entries), func(i int) { sizes[i], faults[i] = w.measure(entries[i]) })
	for i, size := range sizes {
		if !w.charge(size) {
			return nil, manifest.InputTooLarge(w.Name(entries[i].Path))
		}
	}
	task := "reading"
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Named && IsStream(e.Path) }) {
		// Show no progress line. A person may be typing, or the program at the other end of the pipe may be asking for
		// a password.
		task = ""
	}
	progress.Start(task, len(entries))
	inputs := make([]manifest.Input, len(entries))
	parallel.Each(len(entries), func(i int) {
		if inputs[i].Path = w.Name(entries[i].Path); faults[i] == nil {
			inputs[i].Data, faults[i] = w.read(entries[i].Path, sizes[i])
		}
		progress.Advance(1)
	})
	total := 0
	for i, input := range inputs {
		if faults[i] != nil && *faults[i] == *manifest.InputTooLarge(input.Path) {
			return nil, faults[i]
		}
		total += len(input.Data)
	}
	progress.Start("parsing", total)
	files := manifest.Parse(inputs, progress.Advance)
	for i, fault := range faults {
		if fault != nil {
			files[i].Errors = []*diag.Diagnostic{fault}
		}
	}
	return files, nil
}

// Read returns the bytes of one file.
func (w *Workspace) Read(entry Entry) ([]byte, *diag.Diagnostic) {
	size, fault := w.measure(entry)
	if fault != nil {
		return nil, fault
	}
	if !w.charge(size) {
		return nil, manifest.InputTooLarge(w.Name(entry.Path))
	}
	return w.read(entry.Path, size)
}

// measure returns a file's size, or 0 for a stream. It refuses every device and socket, since reading one might never end.
// For the same reason it refuses a pipe, unless the user named it.
func (w *Workspace) measure(entry Entry) (int64, *diag.Diagnostic) {
	if entry.Path == Stdin {
		return 0, nil
	}
	info, fault := w.Stat(entry.Path)
	switch {
	case fault != nil:
		return 0, fault
	case info.Type.IsRegular():
		return info.Size, nil
	case entry.Named && info.Type&fs.ModeNamedPipe != 0: // The shell's <(command) gives such a pipe.
		return 0, nil
	case info.IsDir():
		return 0, w.Errorf(entry.Path, "this is a folder, where a file is needed; name a file")
	default:
		return 0, w.Errorf(entry.Path, "this is a pipe, socket or device, and not a file; move it away, or pipe its content to -")
	}
}

// charge counts bytes against the limit, and reports whether they fit.
func (w *Workspace) charge(size int64) bool { return w.bytesRead.Add(size) <= manifest.MaxInputBytes }

// read reads a file. charged is the expected size, which the caller has already passed to charge. If the file turns out
// larger, read charges the rest.
func (w *Workspace) read(path string, charged int64) ([]byte, *diag.Diagnostic) {
	var data []byte
	var err error
	switch {
	case path != Stdin:
		data, err = w.Files().ReadFile(path)
	case w.Stdin == nil:
		return nil, w.Errorf(path, "standard input cannot be used here; name a file")
	default:
		data, err = io.ReadAll(io.LimitReader(w.Stdin, manifest.MaxInputBytes+1))
	}
	if err != nil {
		return nil, w.Unreadable(path, err)
	}
	if extra := int64(len(data)) - charged; extra > 0 && !w.charge(extra) {
		return nil, manifest.InputTooLarge(w.Name(path))
	}
	return data, nil
}
