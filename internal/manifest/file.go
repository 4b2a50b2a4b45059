package manifest

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/parallel"
)

// Input is a file's bytes, with the path that messages show for it.
type Input struct {
	Path string
	Data []byte
}

// File is a parsed file of YAML or JSON, in UTF-8 or UTF-16.
type File struct {
	Path string
	// Objects are in their written order. A List is replaced by its items.
	Objects []*Object
	// Errors has one error for each document that cannot be read or is a broken manifest.
	Errors []*Error
	// Foreign is set if the file has content but nothing that looks like a manifest, as a values.yaml does. Such a file
	// has no Objects, and has Errors only if it cannot be parsed.
	Foreign bool

	encoding  encoding
	documents []*document
}

// Err returns the file's errors as one, or nil.
func (f *File) Err() error { return diag.Join(f.Errors) }

// StartsWith reports whether the file starts with the text. A "---" line may come before it.
func (f *File) StartsWith(text string) bool {
	return len(f.documents) > 0 && (strings.HasPrefix(f.documents[0].lead, text) || strings.HasPrefix(f.documents[0].text, text))
}

// Roots returns the trees of the file's documents, leaving out the empty ones. It returns nil if any document does not
// parse.
func (f *File) Roots() (roots []*Node) {
	for _, d := range f.documents {
		if d.root == nil && d.err != nil {
			return nil
		}
		if d.root.Kind() != Null {
			roots = append(roots, d.root)
		}
	}
	return roots
}

// Parse parses the files' documents in parallel, so one big file uses every core too. If progress is not nil, it is
// called with the size of each finished document, from several goroutines.
func Parse(inputs []Input, progress func(bytes int)) []*File {
	files := make([]*File, len(inputs))
	parallel.Each(len(inputs), func(i int) { files[i] = open(inputs[i]) })
	parseOpened(files, progress)
	return files
}

func parseOpened(files []*File, progress func(bytes int)) {
	var documents []*document
	for _, file := range files {
		documents = append(documents, file.documents...)
	}
	shared := newSharedBlocks(len(documents))
	parallel.Each(len(documents), func(i int) {
		d := documents[i]
		if d.parseSharing(shared); progress != nil {
			progress(len(d.lead) + len(d.text) + len(d.tail))
		}
	})
	limitAliases(documents...)
	parallel.Each(len(documents), func(i int) {
		if d := documents[i]; looksLikeManifest(d.root) {
			d.extract(d.root, nil)
		}
	})
	for _, file := range files {
		file.collect()
	}
}

// ParseFile parses one file of manifests. It returns an error if the file has any Errors, or is [File.Foreign].
func ParseFile(path string, data []byte) (*File, error) {
	return Parse([]Input{{Path: path, Data: data}}, nil)[0].onlyManifests()
}

func (f *File) onlyManifests() (*File, error) {
	if f.Foreign && len(f.Errors) == 0 {
		return nil, diag.ErrorAt(Position{File: f.Path}, "this is not a Kubernetes manifest; it needs apiVersion, kind and metadata.name")
	}
	return f, f.Err()
}

// ParseDocuments parses YAML or JSON that need not be manifests, such as a kustomization or
// a nameless function config. Each document that is not empty becomes an Object.
func ParseDocuments(path string, data []byte) ([]*Object, error) {
	return parseEach(open(Input{Path: path, Data: data}))
}

func parseEach(file *File) ([]*Object, error) {
	for _, d := range file.documents {
		d.parse()
	}
	limitAliases(file.documents...)
	var objects []*Object
	for _, d := range file.documents {
		if d.err != nil {
			file.Errors = append(file.Errors, d.err)
		} else if d.root != nil {
			object := &Object{source: source{file: file.Path, document: d, node: d.root, patchable: true}}
			object.Replace(d.root)
			objects = append(objects, object)
		}
	}
	return objects, file.Err()
}

func open(input Input) *File {
	text, enc, err := decode(input.Path, input.Data)
	file := &File{Path: input.Path, encoding: enc, documents: documentsOf(input.Path, text)}
	if err != nil {
		file.Errors = []*Error{err}
	}
	return file
}

// manifestKeys matches an apiVersion or kind key, which shows that a broken text was meant as a manifest.
var manifestKeys = regexp.MustCompile(`(?m)(^|[{,"'\s])apiVersion["']?\s*:|^["']?kind["']?\s*:`)

// collect gathers the documents' objects and errors.
func (f *File) collect() {
	var strays []*document
	manifests := len(f.Errors) > 0
	for _, d := range f.documents {
		switch {
		case d.err != nil:
			f.Errors = append(f.Errors, d.err)
			manifests = manifests || d.root != nil || manifestKeys.MatchString(d.text)
		case len(d.objects) > 0 || isList(d.root):
			f.Objects = append(f.Objects, d.objects...)
			manifests = true
		case misshapen(d.root) != nil:
			f.Errors = append(f.Errors, diag.ErrorAt(d.position(int(d.root.offset)), "%v", misshapen(d.root)))
			manifests = true
		case d.root.Kind() != Null:
			strays = append(strays, d)
		}
	}
	f.Foreign = !manifests && len(strays)+len(f.Errors) > 0
	for _, d := range strays {
		// In a file of manifests, such a document is most likely the second half of a manifest that a stray "---" has
		// cut in two. Skipping it would lose data.
		if manifests && !isToolConfig(d.root) {
			f.Errors = append(f.Errors, diag.ErrorAt(d.position(int(d.root.offset)),
				"this document has no apiVersion and kind, in a file of manifests; add them, or remove a stray --- above it"))
		}
	}
}
