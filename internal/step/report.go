package step

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

// report adds an external function's results and messages to the session, with Secret values masked.
type report struct {
	session  *krm.Session
	function string
	secrets  redact.Secrets
}

func newReport(session *krm.Session, d Declaration, seen []*manifest.Object) *report {
	r := &report{session: session, function: d.String()}
	if d.Config != nil {
		seen = append(seen, d.Config)
	}
	r.secrets.AddObjects(seen)
	return r
}

// clean masks Secrets, and drops the control characters that could drive a terminal.
func (r *report) clean(text string) string {
	printable := strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return -1
		}
		return c
	}, r.secrets.Mask(text))
	// The text is masked again, because dropping characters can reveal a Secret value. For example, UTF-16 output has a
	// NUL after each letter.
	return r.secrets.Mask(printable)
}

func (r *report) add(severity krm.Severity, at manifest.Field, message string) {
	message = r.clean(message)
	r.session.Results = append(r.session.Results, krm.Result{
		Function: r.function, Severity: severity, Field: at, Message: message, Topic: message,
	})
}

// addChanges adds a result for each object that the function edited, removed or added, since a function need not report
// those itself.
func (r *report) addChanges(sent []*manifest.Object, was map[*manifest.Object]*manifest.Node, after []*manifest.Object) {
	add := func(object *manifest.Object, message string) {
		r.session.Results = append(r.session.Results, krm.Result{
			Function: r.function, Severity: krm.Info, Reason: krm.Changed, Field: object.Root(), Message: message, Topic: message,
		})
	}
	now := treesOf(after)
	for _, object := range sent {
		switch tree, stays := now[object]; {
		case stays && tree != was[object]:
			add(object, "edited")
		// The removal of local config is not reported, since such an object never reaches a cluster. For example, a generator gets
		// its own config as an item, and drops it.
		case !stays && !object.IsLocalConfig():
			add(object, "removed")
		}
	}
	for _, object := range after {
		if was[object] == nil {
			add(object, "added")
		}
	}
}

func (r *report) addResults(results *manifest.Node, objects []*manifest.Object) {
	if results.Kind() == manifest.Map { // Before v1 of the ResourceList, results was a map with the list under items.
		results = results.Get("items")
	}
	byID := make(map[manifest.ID]*manifest.Object, len(objects))
	for _, object := range objects {
		byID[object.ID()] = object
	}
	for _, result := range results.Items() {
		var at manifest.Field
		message := result.Get("message").Text()
		if path := result.Get("field", "path").Text(); path != "" {
			message = path + ": " + message
		}
		if id := referenceIn(result.Get("resourceRef")); byID[id] != nil {
			at = byID[id].Root()
		} else if id.Name != "" {
			message = id.String() + ": " + message
		}
		r.add(severityOf(result.Get("severity").Text()), at, message)
	}
}

func referenceIn(ref *manifest.Node) manifest.ID {
	return manifest.ID{
		GroupKind: manifest.KindNamedBy(ref),
		Namespace: cmp.Or(ref.Get("namespace"), ref.Get("metadata", "namespace")).Text(),
		Name:      cmp.Or(ref.Get("name"), ref.Get("metadata", "name")).Text(),
	}
}

// severityOf reads a result's severity. A missing or unknown one becomes a warning and not an error, since the
// function's exit code has already decided whether the run fails.
func severityOf(text string) krm.Severity {
	if severity := krm.Severity(text); severity == krm.Error || severity == krm.Info {
		return severity
	}
	return krm.Warning
}
