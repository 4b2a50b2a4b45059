package sdk

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
)

// Field is a place in an object, which need not exist. YAML's aliases and merge keys are already resolved.
//
// A field that is missing or null reads as empty. A field of the wrong shape, such as labels that are a list, also
// reads as empty, but reading it fails the run with a message. A function therefore needs no error handling of its own.
type Field struct {
	owner Object
	// shown is the field in the copy of the object that the function reads. See package view.
	shown manifest.Field
}

// locate returns the field of the real object that a result about f should point to.
func (f Field) locate() manifest.Field {
	switch {
	case f.owner == Object{}:
		return manifest.Field{}
	case f.shown.Object() == nil:
		return f.owner.object.Root()
	default:
		return f.owner.run.view().Locate(f.shown)
	}
}

// Get follows keys through nested maps. A key is never split at dots, so Get("labels", "example.com/team") works.
func (f Field) Get(keys ...string) Field { return Field{f.owner, f.shown.Get(keys...)} }

// Exists reports whether the field has a value other than null.
func (f Field) Exists() bool { return f.shown.Exists() }

// Text returns a string, or a number or boolean as it is spelled.
//
// kustomize rewrites some unquoted values before a function sees them: 0420 arrives as 272. If a label or annotation may
// have been changed in that way, Text fails the run, with a message that asks for quotes.
func (f Field) Text() string {
	f.checkSpelling()
	return f.shown.Text()
}

func (f Field) checkSpelling() {
	if f.shown.SpellingIsLost() && slices.Contains([]string{"labels", "annotations"}, f.shown.Parent().Last().Key) {
		f.owner.run.Errorf(f, manifest.QuoteTheSource)
	}
}

// Items yields the items of a list.
func (f Field) Items() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for _, item := range f.shown.Items() {
			if !yield(Field{f.owner, item}) {
				return
			}
		}
	}
}

// Entries yields the keys and values of a map, in their written order.
func (f Field) Entries() iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		for key, entry := range f.shown.Entries() {
			if !yield(key, Field{f.owner, entry}) {
				return
			}
		}
	}
}

// Value returns the field's value, to be copied to another. A field that is missing or null gives an empty [Value].
// Like [Field.Text], it fails the run if kustomize may have rewritten a label or annotation.
func (f Field) Value() Value {
	f.checkSpelling()
	return Value{node: f.shown.Node()}
}

// Decode returns a field as a Go value, such as an int or a corev1.Toleration, by the rules of encoding/json. A field
// that does not exist gives the zero value. A field that does not fit the type gives the zero value too, and fails the
// run.
func Decode[T any](field Field) T {
	var value, zero T
	if !field.Exists() {
		return zero
	}
	// The canonical form spells 2.0 as 2, which kubectl too takes for a whole number.
	err := json.Unmarshal(field.shown.Node().CanonicalJSON(), &value)
	if err == nil {
		return value
	}
	// The error's own text is left out, since it may quote Secret data.
	if mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch && mismatch.Field != "" {
		field.owner.run.Errorf(field, "its %s does not fit the type %s; correct it", mismatch.Field, mismatch.Type)
	} else {
		field.owner.run.Errorf(field, "the value does not fit the type %T; correct it", zero)
	}
	return zero
}

// Value is what a field can be given. The zero Value and a null are both empty: [Run.Set] and [Run.Append] do nothing
// with them.
type Value struct {
	node *manifest.Node
	err  error
}

// String returns a value that stays a string for every YAML reader, even if it is "yes" or "1.10".
func String(text string) Value { return Value{node: manifest.NewString(text)} }

// Int returns a number.
func Int(number int) Value { return Value{node: manifest.NewInt(number)} }

// Bool returns true or false.
func Bool(value bool) Value { return Value{node: manifest.NewBool(value)} }

// Encode turns a Go value, such as a map or a corev1.Toleration, into a Value by the rules of encoding/json. Nil gives
// an empty Value. If the value cannot be encoded as JSON, the run that uses it fails.
func Encode(value any) Value {
	node, err := manifest.Marshal(value)
	return Value{node, err}
}

// MarshalJSON lets a Value be part of what [Encode] is given.
func (v Value) MarshalJSON() ([]byte, error) { return v.node.JSON(), v.err }

// MarshalJSON lets a Field be part of what [Encode] is given.
func (f Field) MarshalJSON() ([]byte, error) { return f.Value().MarshalJSON() }
