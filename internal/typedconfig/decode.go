// Package typedconfig reads a config into a Go struct, strictly, and writes such a struct back as a config. It does not
// use a decoding library. Those libraries stop at the first error, give no line numbers, and would turn a label such as
// 0420 into a number.
package typedconfig

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// Choice is a string type that has a fixed set of values. Decoding enforces the set, and the
// JSON Schema lists it.
type Choice interface {
	Choices() []string
}

// SyntaxChecker is a string type whose values must follow a syntax, such as a glob.
type SyntaxChecker interface {
	// CheckSyntax returns nil, or an error whose text follows the quoted value in a message: "is not a glob; ...".
	CheckSyntax() error
}

// Report is called with each problem in a config. The format gives the cause and, after a semicolon, the remedy.
type Report func(at manifest.Field, format string, args ...any)

// Decode reads a block of YAML into a struct, and reports every problem. into must be a pointer to the struct.
// [CheckType] says which types the struct may use.
func Decode(block manifest.Field, into any, report Report) {
	decoder{report}.decode(block, reflect.ValueOf(into).Elem())
}

// CheckKeys reports each key of a block that is not among the known ones.
func CheckKeys(block manifest.Field, known []string, report Report) {
	for key, field := range block.Entries() {
		if !slices.Contains(known, key) {
			report(field, "unknown field; %s", suggest.Remedy(key, known))
		}
	}
}

type decoder struct{ report Report }

func (d decoder) decode(field manifest.Field, into reflect.Value) {
	if into.Type() == reflect.TypeFor[manifest.Field]() {
		into.Set(reflect.ValueOf(field))
		return
	}
	if !field.Exists() {
		// A key with nothing under it, as in "labels:", gives an empty map. A missing key leaves the map as it was, which is
		// usually nil, so a function can tell the two apart.
		if field.Node() != nil && into.Kind() == reflect.Map {
			into.Set(reflect.MakeMap(into.Type()))
		}
		if _, hasSyntax := into.Interface().(SyntaxChecker); hasSyntax && field.Node() != nil && into.Kind() == reflect.String {
			d.report(field, "the value is empty; fill it in or remove it")
		}
		return
	}
	if HasOwnJSON(into.Type()) {
		d.decodeJSON(field, into)
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		// A pointer that is already set holds defaults, which must stay in the fields that the config leaves out.
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		d.decode(field, into.Elem())
	case reflect.Struct:
		d.decodeStruct(field, into)
	case reflect.Slice:
		d.decodeSlice(field, into)
	case reflect.Map:
		d.decodeMap(field, into)
	case reflect.Bool:
		if d.expect(field, manifest.Bool) {
			into.SetBool(field.Node().IsTrue())
		}
	case reflect.String:
		d.decodeString(field, into)
	default:
		d.decodeNumber(field, into)
	}
}

func (d decoder) decodeNumber(field manifest.Field, into reflect.Value) {
	_, isWhole := field.Node().Int()
	switch {
	case into.CanFloat() && field.Node().Kind() != manifest.Number:
		d.report(field, "the value is not a number; write one, without quotes")
	case !into.CanFloat() && !isWhole:
		d.report(field, "the value is not a whole number; write one, without quotes")
	case json.Unmarshal(field.Node().CanonicalJSON(), into.Addr().Interface()) != nil:
		d.report(field, "the number is out of range; write one that fits in the type %s", into.Kind())
	}
}

func (d decoder) decodeJSON(field manifest.Field, into reflect.Value) {
	into.SetZero() // UnmarshalJSON may add to the default, where it should replace it.
	if err := json.Unmarshal(field.Node().JSON(), into.Addr().Interface()); err != nil {
		d.report(field, "the value is not a valid %s (%v); correct it", into.Type().Name(), err)
	}
}

func (d decoder) expect(field manifest.Field, kind manifest.Kind) bool {
	got := field.Node().Kind()
	if got != kind {
		d.report(field, "%v", manifest.Fault{Want: kind, Got: got}.Err())
	}
	return got == kind
}

func (d decoder) decodeStruct(field manifest.Field, into reflect.Value) {
	if !d.expect(field, manifest.Map) {
		return
	}
	names, members := membersOf(into.Type())
	CheckKeys(field, names, d.report)
	for i, name := range names {
		d.decode(field.Get(name), into.FieldByIndex(members[i].Index))
	}
}

func (d decoder) decodeSlice(field manifest.Field, into reflect.Value) {
	if !d.expect(field, manifest.List) {
		return
	}
	count := field.Node().Len()
	into.Set(reflect.MakeSlice(into.Type(), count, count))
	for i, item := range field.Items() {
		if !item.Exists() {
			d.report(item, "the item is empty; fill it in or remove it")
			continue
		}
		d.decode(item, into.Index(i))
	}
}

func (d decoder) decodeMap(field manifest.Field, into reflect.Value) {
	if !d.expect(field, manifest.Map) {
		return
	}
	into.Set(reflect.MakeMap(into.Type()))
	for key, entry := range field.Entries() {
		if !entry.Exists() {
			d.report(entry, `the value is null; write "" for an empty one`)
		}
		value := reflect.New(into.Type().Elem()).Elem()
		d.decode(entry, value)
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), value)
	}
}

func (d decoder) decodeString(field manifest.Field, into reflect.Value) {
	if !field.Node().IsScalar() {
		d.expect(field, manifest.String)
		return
	}
	if field.SpellingIsLost() {
		d.report(field, manifest.QuoteTheSource)
	}
	text := field.Text()
	into.SetString(text)
	switch typed := into.Interface().(type) {
	case Choice:
		if !slices.Contains(typed.Choices(), text) {
			d.report(field, "unknown value %q; %s", text, suggest.Remedy(text, typed.Choices()))
		}
	case SyntaxChecker:
		if problem := typed.CheckSyntax(); problem != nil {
			d.report(field, "%q %v", text, problem)
		}
	}
}
