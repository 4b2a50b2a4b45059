package redact

import (
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// secretText is a file's text, with the places in it that must not be shown.
type secretText struct {
	text   string
	values map[secretName]*manifest.Node
	// spans are keyed by their start offset, since aliases may lead to one value twice.
	spans map[int]secretSpan
	// aliased holds the texts of the secret values that an alias leads to.
	aliased map[string]bool
}

// secretName identifies a value, so that it can be found both before and after an edit. block is the field of the
// Secret that holds the key, such as "data".
type secretName struct{ namespace, name, block, key string }

type secretSpan struct {
	end  int
	name secretName // The name is zero for a key or a comment.
}

func findSecrets(text string) *secretText {
	f := &secretText{text: text, values: map[secretName]*manifest.Node{}, spans: map[int]secretSpan{}, aliased: map[string]bool{}}
	documents := manifest.WrittenDocuments(text)
	for _, d := range documents {
		if manifest.MayHoldSecret(d.Text()) {
			f.addDocument(d)
		}
	}
	for _, d := range documents {
		if len(f.spans) > 0 && d.HasOnlyComments() {
			f.addComments(d.Comments())
		}
	}
	return f
}

func (f *secretText) addDocument(d manifest.WrittenDocument) {
	root, ok := d.Parse()
	if !ok {
		f.add(d.Body(), secretName{})
		return
	}
	fields := manifest.Public.SecretFields(root)
	// A !!binary value is shorter than its text, so its end cannot be found. The whole document is hidden instead.
	if len(fields) > 0 && manifest.MayHoldBinary(d.Text()) {
		f.add(d.Body(), secretName{})
		return
	}
	for _, field := range fields {
		f.addField(d, field)
		// A merged map may hold data that one of the Secret's own keys overrides.
		for entry := range d.Entries(field.Secret) {
			if entry.IsMerge {
				f.addValue(d, entry.Value, secretName{})
			}
		}
	}
	f.noteAliased(d)
	// All comments of a Secret are hidden, since people keep old values in them. The same goes for a Secret whose data
	// is commented out, or that is commented out as a whole.
	isSecret := len(fields) > 0 || manifest.Public.Entering(root) != manifest.Public
	if comments := d.Comments(); isSecret || slices.ContainsFunc(comments, f.isLineOfSecret) {
		f.addComments(comments)
	}
}

var lineOfSecret = regexp.MustCompile(`(?i)^[#\s-]*(kind:\s*["']?secret["']?\s*$|stringData:)`)

func (f *secretText) isLineOfSecret(comment manifest.Span) bool {
	return lineOfSecret.MatchString(f.text[comment.Start:comment.End])
}

func (f *secretText) add(span manifest.Span, name secretName) {
	if span.End > max(span.Start, f.spans[span.Start].end) {
		f.spans[span.Start] = secretSpan{span.End, name}
	}
}

func (f *secretText) addComments(comments []manifest.Span) {
	for _, comment := range comments {
		f.add(comment, secretName{})
	}
}

func (f *secretText) addField(d manifest.WrittenDocument, field manifest.SecretField) {
	metadata := field.Secret.Get("metadata")
	name := secretName{metadata.Get("namespace").Text(), metadata.Get("name").Text(), field.Name, ""}
	if field.Value.Kind() == manifest.Map {
		f.addData(d, field.Value, name)
		return
	}
	f.addValue(d, field.Value, name)
	// A stray key with no value may be the rest of a password, as after the comma of {stringData: ab,cd}.
	if field.Value.IsOmitted() && field.Name != "data" && field.Name != "stringData" {
		f.add(d.SpanOf(field.Key), secretName{})
	}
}

// addData hides a map's values. Its keys stay visible, except those that may be secret text too.
func (f *secretText) addData(d manifest.WrittenDocument, data *manifest.Node, name secretName) {
	hidden := manifest.SecretData.HiddenKeys(data)
	for entry := range d.Entries(data) {
		if entry.IsMerge { // The merged maps may also have values that this one overrides.
			f.addMerged(d, entry.Value, name)
			continue
		}
		if hidden[entry.Name] {
			f.add(d.SpanOf(entry.Key), secretName{})
		}
		name.key = entry.Name
		f.addValue(d, entry.Value, name)
	}
	for key, value := range data.Entries() {
		name.key = key
		f.values[name] = value
	}
}

func (f *secretText) addMerged(d manifest.WrittenDocument, merged *manifest.Node, name secretName) {
	f.addData(d, merged, name)
	for _, item := range merged.Items() {
		f.addData(d, item, name)
	}
}

// addValue hides the whole text of a value, including its tag, anchor and brackets. YAML reads a password that starts
// with ! or & as a tag or an anchor, and one that starts with { or [ as a collection.
func (f *secretText) addValue(d manifest.WrittenDocument, value *manifest.Node, name secretName) {
	f.values[name] = value
	f.add(d.SpanOf(value), name)
	// An alias inside the value leads to text that is written elsewhere.
	value.WalkScalars(func(n *manifest.Node) { f.add(d.SpanOf(n), name) })
}

func (f *secretText) noteAliased(d manifest.WrittenDocument) {
	for _, target := range d.AliasTargets() {
		target.WalkScalars(func(n *manifest.Node) {
			if n.Text() != "" && f.spans[d.SpanOf(n).Start].name != (secretName{}) {
				f.aliased[n.Text()] = true
			}
		})
	}
}

// addCopies hides the copies of secret values that an edit has made. Such a copy arises when the edit replaces an alias
// by its value, which may be outside the Secret.
func (f *secretText) addCopies(before *secretText) {
	if len(before.aliased) == 0 {
		return
	}
	unchanged := map[string]bool{}
	for _, d := range manifest.WrittenDocuments(before.text) {
		unchanged[d.Text()] = true
	}
	for _, d := range manifest.WrittenDocuments(f.text) {
		if unchanged[d.Text()] {
			continue
		}
		root, _ := d.Parse() // A document that cannot be read has no values.
		root.WalkScalars(func(n *manifest.Node) {
			if before.aliased[n.Text()] {
				f.add(d.SpanOf(n), secretName{})
			}
		})
	}
}
