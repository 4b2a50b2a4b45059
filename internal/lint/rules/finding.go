package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/unfinished"
)

// Finding is one place where a rule is broken.
type Finding struct {
	diag.Diagnostic
	Rule *Rule
	// Field is the zero Field where the finding is about no object.
	Field manifest.Field
	// IsOfKey is set if the field's key is at fault, and not its value.
	IsOfKey bool
	// BuiltBy names the kustomization, chart or deployer that made the object, since the cause may lie in its patches or
	// values.
	BuiltBy string
	// IsDeployed is set if BuiltBy names a chart or a deployer's object, such as an Argo CD Application, and not a
	// kustomization.
	IsDeployed bool
	// Anchor is where a CI service should show the finding if its position is a folder or a fetched file. For any other
	// finding, Anchor is zero.
	Anchor diag.Position
	// clusters is a pointer because the released API lets callers compare findings with ==.
	clusters *[]string

	// doubt is why the finding may not hold for the object that a cluster gets.
	doubt unfinished.Doubt
	// edited is set if a patch or function changed the field, so that the source file does not hold the value at fault. The
	// position is then the start of the object.
	edited bool
}

// Doubt returns why the finding may not hold for the object that a cluster gets, or "".
func (f Finding) Doubt(origin unfinished.Origin) unfinished.Doubt {
	switch {
	case f.doubt != "" || f.Field.Object() == nil || f.Rule == functionError:
		return f.doubt
	// A finding that compares two values has a field for only one of them. A placeholder in the other value shows only in
	// the message.
	case placeholder.IsIn(f.Message), origin.HasPlaceholderAt(f.Field, f.IsOfKey):
		return unfinished.OnPlaceholder
	default:
		return ""
	}
}

// locate sets the finding's position to that of its field. If a patch or function has changed the field, the source
// line would mislead, so the position is the start of the object.
func (f *Finding) locate(ofKey bool) {
	f.IsOfKey = ofKey
	locate, isAsWritten := f.Field.Position, f.Field.IsAsWritten
	if ofKey {
		locate, isAsWritten = f.Field.KeyPosition, f.Field.KeyIsAsWritten
	}
	if f.Position = locate(); f.Line > 0 && !isAsWritten() {
		f.Position, f.edited = f.Field.Object().Root().Position(), true
		f.Fix += "; a patch, transformer or function changed or moved this field"
	}
}

// ID returns the identity of the finding's object, or the zero ID.
func (f Finding) ID() manifest.ID {
	if object := f.Field.Object(); object != nil {
		return object.ID()
	}
	return manifest.ID{}
}

// Path returns the path of the finding's field, such as spec.selector, or "".
func (f Finding) Path() string { return f.Field.Path().String() }

// Subject returns "Kind namespace/name: field", with the parts that are known.
func (f Finding) Subject() string {
	if f.Field.Object() == nil {
		return ""
	}
	subject := f.Field.Object().String()
	if f.BuiltBy != "" {
		subject += " (from " + f.builder() + ")"
	}
	if field := f.Path(); field != "" {
		subject += ": " + field
	}
	return subject
}

// Clusters returns the named clusters that the object is deployed to.
func (f Finding) Clusters() []string {
	if f.clusters == nil {
		return nil
	}
	return *f.clusters
}

// AddClusters notes more clusters that the object is deployed to.
func (f *Finding) AddClusters(names []string) {
	if len(names) > 0 {
		f.clusters = new(slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Clusters(), names)))))
	}
}

func (f Finding) builder() string {
	const most = 3
	switch {
	case !f.IsDeployed:
		return "the kustomization in " + f.BuiltBy
	case len(f.Clusters()) > most:
		return fmt.Sprintf("%s, on %d clusters", f.BuiltBy, len(f.Clusters()))
	case len(f.Clusters()) > 0:
		return f.BuiltBy + ", on " + strings.Join(f.Clusters(), ", ")
	}
	return f.BuiltBy
}

// Excerpt is the part of a line of source that belongs to one document.
type Excerpt struct {
	Text string
	// At counts the characters of the text before the finding.
	At int
	// Clipped is set if the line starts before the text.
	Clipped bool
}

// Excerpt returns the finding's line of source. ok is false if the line is not known, is minified, or belongs to a Secret.
func (f Finding) Excerpt() (excerpt Excerpt, ok bool) {
	const farthest = 2000
	object := f.Field.Object()
	if object == nil || f.edited {
		return Excerpt{}, false
	}
	start := object.SourceColumn(f.Line)
	if f.Column-start >= farthest {
		return Excerpt{}, false
	}
	text, ok := object.SourceLine(f.Line)
	return Excerpt{Text: text, At: f.Column - start, Clipped: start > 1}, ok
}
