package manifest

import "github.com/kascade/kascade/internal/diag"

// Lenient is a parser that accepts a repeated key and takes its last value. Use it where the tool that reads the file
// does the same, as Helm does for values and kustomize for a kustomization. The functions [Parse], [ParseFile] and
// [ParseDocuments] refuse such a key. The zero value is ready to use.
type Lenient struct {
	// Repeats collects the repeated keys of all that has been parsed.
	Repeats []Repeat
}

// Repeat is a key that its map has more than once.
type Repeat struct {
	Key string
	// Refusal is the error that a strict parser such as [ParseFile] gives for the key.
	Refusal *Error
}

// Note returns the message that tells the user about a repeated key that was accepted.
func (r Repeat) Note() diag.Diagnostic {
	return diag.NoteAt(r.Refusal.Position, "the key %q is repeated, so one of its values is ignored; keep one of them", r.Key)
}

// Parse is like the function [Parse], for one file.
func (l *Lenient) Parse(path string, data []byte) *File {
	file := openLeniently(path, data)
	parseOpened([]*File{file}, nil)
	l.addRepeats(file)
	return file
}

// ParseFile is like the function [ParseFile].
func (l *Lenient) ParseFile(path string, data []byte) (*File, error) {
	return l.Parse(path, data).onlyManifests()
}

// ParseDocuments is like the function [ParseDocuments].
func (l *Lenient) ParseDocuments(path string, data []byte) ([]*Object, error) {
	file := openLeniently(path, data)
	defer l.addRepeats(file)
	return parseEach(file)
}

func openLeniently(path string, data []byte) *File {
	file := open(Input{Path: path, Data: data})
	for _, d := range file.documents {
		d.allowsRepeats = true
	}
	return file
}

func (l *Lenient) addRepeats(file *File) {
	for _, d := range file.documents {
		for _, key := range d.repeats {
			l.Repeats = append(l.Repeats, Repeat{target(key).text, diag.ErrorAt(d.position(int(key.offset)), "%v", refuseRepeat(key).reason)})
		}
	}
}
