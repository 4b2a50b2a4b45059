// Package shape checks a config file, such as a Kptfile, against the Go type that kpt or kustomize decodes it into. Their
// own decoding errors would name Go types, and give neither a line nor a remedy.
package shape

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/structfields"
	"github.com/kascade/kascade/internal/suggest"
)

// Decoder describes how a tool reads its file.
type Decoder struct {
	// ViaJSON is set if the tool turns YAML into JSON first. Field names then come from json tags and match in any letter
	// case, and a scalar must have its field's type. If ViaJSON is not set, field names come from yaml tags.
	ViaJSON bool
	// Unchecked are the types whose values may hold anything.
	Unchecked []reflect.Type
	// Added lists, for each struct, the names and types of the fields that newer releases of the tool have added.
	Added map[reflect.Type]map[string]reflect.Type
}

// Errorf returns an error about a field. The message starts with the field's path.
func Errorf(field manifest.Field, format string, args ...any) error {
	return diag.ErrorAt(field.KeyPosition(), "%s: %v", field.Path(), diag.Errorf(format, args...))
}

var kindOfValue = map[reflect.Kind]manifest.Kind{
	reflect.Struct: manifest.Map, reflect.Map: manifest.Map, reflect.Slice: manifest.List,
	reflect.String: manifest.String, reflect.Bool: manifest.Bool, reflect.Int: manifest.Number, reflect.Int64: manifest.Number,
}

// Misfits checks a field, and everything under it, against a Go type. It returns an error for each unknown field and each
// value of the wrong type.
func (d Decoder) Misfits(field manifest.Field, of reflect.Type) (misfits []error) {
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	want, isFixed := kindOfValue[of.Kind()]
	if !field.Exists() || !isFixed || slices.Contains(d.Unchecked, of) {
		return nil
	}
	areScalars := want != manifest.Map && want != manifest.List && field.Node().IsScalar()
	switch got := field.Node().Kind(); {
	case areScalars && (got == want || !d.ViaJSON):
	case areScalars && want == manifest.String:
		return []error{Errorf(field, "is %s, where a string is needed; put it in quotes", got)}
	case got != want:
		return []error{Errorf(field, "%v", manifest.Fault{Want: want, Got: got}.Err())}
	case want == manifest.List:
		for _, item := range field.Items() {
			misfits = append(misfits, d.Misfits(item, of.Elem())...)
		}
	default:
		for key, value := range field.Entries() {
			misfits = append(misfits, d.entryMisfits(key, value, of)...)
		}
	}
	return misfits
}

// entryMisfits checks one entry of a YAML map. in is the Go map or struct type that the YAML map is decoded into.
func (d Decoder) entryMisfits(key string, value manifest.Field, in reflect.Type) []error {
	if in.Kind() == reflect.Map {
		return d.Misfits(value, in.Elem())
	}
	members := d.membersOf(in)
	for name, member := range members {
		if name == key || d.ViaJSON && strings.EqualFold(name, key) {
			return d.Misfits(value, member)
		}
	}
	return []error{Errorf(value, "unknown field; %s", suggest.Remedy(key, slices.Sorted(maps.Keys(members))))}
}

// membersOf returns the types of a struct's fields, by their names in the file.
func (d Decoder) membersOf(of reflect.Type) map[string]reflect.Type {
	tag := "yaml"
	if d.ViaJSON {
		tag = "json"
	}
	members := structfields.Types(of, tag)
	maps.Copy(members, d.Added[of])
	return members
}
