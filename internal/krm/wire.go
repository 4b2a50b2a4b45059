package krm

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/kascade/kascade/internal/manifest"
)

// Evaluate configures a function, and runs it on copies of the items. If the run fails, it returns the original items,
// so that kpt or kustomize never sees half an edit.
func Evaluate(f *Function, config *manifest.Object, items []*manifest.Object) ([]*manifest.Object, *Session) {
	step, err := Configure(f, config)
	if wrong, isWrong := errors.AsType[*ConfigError](err); isWrong {
		return items, &Session{Results: wrong.Results}
	}
	return step.evaluate(items)
}

func (s *Step) evaluate(items []*manifest.Object) ([]*manifest.Object, *Session) {
	// An item is marked as respelled if it has passed through kustomize, which rewrites some numbers. So the mark also
	// shows that the host is kustomize, which starts from the sources on every run.
	session := &Session{FromSources: slices.ContainsFunc(items, (*manifest.Object).Respelled)}
	edited := manifest.CloneAll(items)
	if session.Run(s, edited); session.Failed() {
		return items, session
	}
	for _, item := range edited {
		item.ConfineBookkeeping()
	}
	return edited, session
}

// Serve runs a function on a ResourceList, and writes the answer with its results.
func Serve(f *Function, list *manifest.ResourceList, out io.Writer) (*Session, error) {
	items, session := Evaluate(f, list.Config, list.Items)
	results := make([]*manifest.Node, len(session.Results))
	for i, result := range session.Results {
		results[i] = resultNode(result.forSDK())
	}
	return session, list.Write(out, items, results)
}

const functionTag = "function"

func (r Result) forSDK() *fn.Result {
	converted := &fn.Result{Message: r.Text(), Severity: fn.Severity(r.Severity), Tags: map[string]string{functionTag: r.Function}}
	object := r.Field.Object()
	if object == nil {
		return converted
	}
	id := object.ID()
	// The specification requires a reference to have an apiVersion, a kind and a name.
	name := cmp.Or(id.Name, object.GenerateName())
	if name != "" && id.Kind != "" && object.APIVersion() != "" {
		converted.ResourceRef = &fn.ResourceRef{APIVersion: object.APIVersion(), Kind: id.Kind, Name: name, Namespace: id.Namespace}
	} else if id.Kind != "" {
		converted.Message = id.Kind + ": " + r.Text()
	}
	if path := r.Field.Path(); len(path) > 0 {
		converted.Field = &fn.Field{Path: path.String()}
	}
	if path := object.HostPath(); path != "" {
		index, _ := strconv.Atoi(manifest.IndexAnnotation.Of(object))
		converted.File = &fn.File{Path: path, Index: index}
	}
	return converted
}

// resultNode builds the YAML of a result field by field, which is many times faster than the YAML library's reflection.
func resultNode(r *fn.Result) *manifest.Node {
	entries := []manifest.Entry{text("message", r.Message), text("severity", string(r.Severity))}
	block := func(key string, members ...manifest.Entry) {
		entries = append(entries, manifest.Entry{Key: key, Value: manifest.NewMap(members...)})
	}
	if ref := r.ResourceRef; ref != nil {
		block("resourceRef", text("apiVersion", ref.APIVersion), text("kind", ref.Kind), text("name", ref.Name), text("namespace", ref.Namespace))
	}
	if r.Field != nil {
		block("field", text("path", r.Field.Path))
	}
	if r.File != nil {
		block("file", text("path", r.File.Path), manifest.Entry{Key: "index", Value: manifest.NewInt(r.File.Index)})
	}
	block("tags", text(functionTag, r.Tags[functionTag]))
	return manifest.NewMap(entries...)
}

// text returns a map entry with a string value. For an empty value it returns the zero Entry, which manifest.NewMap
// leaves out.
func text(key, value string) manifest.Entry {
	if value == "" {
		return manifest.Entry{}
	}
	return manifest.Entry{Key: key, Value: manifest.NewString(value)}
}
