package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// LastApplied is the annotation in which kubectl keeps a copy of the whole object.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// holdsCopy has the annotations in which tools keep a copy of an object or of its data.
var holdsCopy = map[string]bool{
	LastApplied:                       true,
	"kapp.k14s.io/original":           true,
	"kapp.k14s.io/original-diff":      true,
	"objectset.rio.cattle.io/applied": true,
	"banzaicloud.com/last-applied":    true,
	"openshift.io/token-secret.value": true,
}

// Secrecy says whether a place in a tree is inside a Secret, and in which part of it. Diffs, quoted source lines, plans
// and messages all use it to decide what to hide.
//
// To walk a tree, start from [Object.Secrecy]. Call [Secrecy.Entering] for each value and [Secrecy.Below] for each key,
// and ask [Secrecy.Hides] before showing a value. A list's items have the Secrecy of the list.
type Secrecy uint8

const (
	// Public is outside any Secret, or in a part of one that may be shown.
	Public Secrecy = iota
	inSecretList
	inSecret
	inSecretMetadata
	inSecretTexts // This is the map of a Secret's labels or annotations.
	// inSecretText is the value of a label or annotation.
	inSecretText
	// SecretData is a map such as a Secret's data. Its values are hidden. Its keys may be shown, except those that
	// [Secrecy.HiddenKeys] returns.
	SecretData
	// SecretValue is a place of which nothing may be shown.
	SecretValue
)

// Secrecy returns the Secrecy at the top of the object. Unlike Public.Entering, it also recognises an item of a
// SecretList that omits its kind.
func (o *Object) Secrecy() Secrecy { return secrecyOf(o.id.Kind, o.root) }

// Entering returns the Secrecy inside a value that stands at a place of Secrecy s. It recognises a Secret at any depth,
// since lists, templates and policies can hold Secrets too.
func (s Secrecy) Entering(value *Node) Secrecy {
	switch {
	case s == Public:
		return secrecyOf(value.Get("kind").Text(), value)
	case s == inSecretText && (value.Kind() == Map || value.Kind() == List):
		return SecretData // This is most likely the Secret's data, indented too far.
	}
	return s
}

// secrecyOf recognises a Secret even under a wrong API group or a misspelt kind, since its data is just as secret.
// A map with kind Secret and neither metadata nor data is only a reference to one, and is public.
func secrecyOf(kind string, value *Node) Secrecy {
	switch {
	case strings.EqualFold(kind, "SecretList"):
		return inSecretList
	case strings.EqualFold(kind, "Secret") && (value.Get("metadata") != nil || value.Get("data") != nil),
		kind != "" && (value.Get("stringData") != nil || value.Get("metadata", "stringData") != nil):
		return inSecret
	}
	return Public
}

// MayHoldSecret is a quick test of a text before it is parsed. If it is false, [Secrecy.Entering] finds no Secret there.
func MayHoldSecret(text string) bool {
	return strings.Contains(text, "stringData") || strings.Contains(strings.ToLower(text), "secret") ||
		escapedWord.MatchString(text) || MayHoldBinary(text)
}

// escapedWord matches the escapes that make a search miss a word: an escaped letter, as in "\u0053ecret", and an
// escaped line break after a letter.
var escapedWord = regexp.MustCompile(`\\(?:x|u00|U000000)[4-7]|[A-Za-z]\\[\r\n]`)

// MayHoldBinary reports whether a text may have the tag !!binary, whose value is written in base64. The tag can also be
// spelled !<tag:yaml.org,2002:binary>, or with escapes such as %79.
func MayHoldBinary(text string) bool { return binaryTag.MatchString(text) }

var binaryTag = regexp.MustCompile(`![!<]\S*(?:binary|%)`)

// Below returns the Secrecy under a key. In a Secret, everything is hidden except the keys that are known to be
// harmless, since a misspelt or misplaced stringData is as secret as the real one.
func (s Secrecy) Below(key string) Secrecy {
	switch s {
	case inSecretList:
		if key == "items" {
			return inSecret
		}
	case inSecret:
		switch key {
		case "apiVersion", "kind", "type", "immutable":
			return Public
		case "metadata":
			return inSecretMetadata
		}
		return SecretData
	case inSecretMetadata:
		switch key {
		case "name", "generateName", "namespace", "uid", "resourceVersion", "generation", "selfLink", "creationTimestamp",
			"deletionTimestamp", "deletionGracePeriodSeconds", "finalizers", "ownerReferences", "managedFields":
			return Public
		case "labels", "annotations":
			return inSecretTexts
		}
		return SecretData
	case inSecretTexts:
		if holdsCopy[key] {
			return SecretValue
		}
		return inSecretText
	case SecretData, SecretValue:
		return SecretValue
	}
	return Public
}

// Hides reports whether the whole of a value at this place must be hidden, including any keys in it.
func (s Secrecy) Hides(value *Node) bool {
	return s == SecretValue || s == SecretData && value.Kind() != Map
}

// SecretField is a field of a Secret whose values must not be shown.
type SecretField struct {
	Secret *Node
	// Name is the text of Key.
	Name       string
	Key, Value *Node
}

// SecretFields returns the fields, at any depth of root, whose values must not be shown. s is the Secrecy of the place
// where root stands.
func (s Secrecy) SecretFields(root *Node) (found []SecretField) {
	var search func(s Secrecy, n, secret *Node)
	search = func(s Secrecy, n, secret *Node) {
		if s = s.Entering(n); s == inSecret {
			secret = n
		}
		for _, item := range n.Items() {
			search(s, item, secret)
		}
		for key, value := range n.Entries() {
			if below := s.Below(key).Entering(value); below >= SecretData {
				found = append(found, SecretField{secret, key, n.children[n.find(key)], value})
			} else {
				search(below, value, secret)
			}
		}
	}
	search(s, root, nil)
	return found
}

// SecretValues returns the texts in the object that must not be shown. They come from the object itself if it is a
// Secret, and from any Secret nested in it.
func (o *Object) SecretValues() (values []string) {
	for _, field := range o.Secrecy().SecretFields(o.root) {
		field.Value.WalkScalars(func(n *Node) { values = append(values, n.Text()) })
		values = append(values, slices.Sorted(maps.Keys(SecretData.HiddenKeys(field.Value)))...)
	}
	return values
}

// showsSecret reports whether a document's text may have secret values. Any repeated key counts, since the value that
// it overrides is still in the text but not in the tree.
func (d *document) showsSecret() bool {
	d.findSecret.Do(func() { d.holdsSecret = len(d.repeats) > 0 || len(Public.SecretFields(d.root)) > 0 })
	return d.holdsSecret
}
