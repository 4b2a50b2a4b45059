package typedconfig

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/structfields"
)

// CheckType returns an error unless every field of a struct can be read from a config. A spec may use strings,
// booleans, numbers, pointers, slices, maps with string keys, structs, and types with an UnmarshalJSON method. It may
// also use manifest.Field, which receives the YAML undecoded.
func CheckType(t reflect.Type) error {
	if t.Kind() != reflect.Struct {
		return diag.Errorf("the spec is a %s; make it a struct", t.Kind())
	}
	return checked.Get(t, func() error { return checkMember(t, "spec", nil) })
}

// checked remembers the answer for each type. That saves start-up time, since a program defines each function several
// times.
var checked memo.Map[reflect.Type, error]

func checkMember(t reflect.Type, path string, outer []reflect.Type) error {
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case slices.Contains(outer, t):
		return diag.Errorf("%s holds its own type; a config cannot be recursive", path)
	case t == reflect.TypeFor[manifest.Field](), HasOwnJSON(t),
		kind == reflect.String, kind == reflect.Bool, zero.CanInt(), zero.CanUint(), zero.CanFloat():
		return nil
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map && t.Key().Kind() == reflect.String:
		return checkMember(t.Elem(), path, append(outer, t))
	case kind == reflect.Struct:
		return checkStruct(t, path, append(outer, t))
	}
	return diag.Errorf("%s has the type %s, which a config cannot fill; use a string, a bool, a number, or a slice, map or struct of them", path, t)
}

func checkStruct(t reflect.Type, path string, outer []reflect.Type) error {
	names, members := membersOf(t)
	for i, name := range names {
		switch {
		case name == "" && members[i].Anonymous:
			return diag.Errorf("%s embeds %s; embed a struct, and not a pointer or another type", path, members[i].Type)
		case name == "":
			return diag.Errorf(`the field %s of %s has no name in the config; give it a json tag, or json:"-" to leave it out`, members[i].Name, path)
		case slices.Index(names, name) < i:
			return diag.Errorf("two fields of %s have the name %q, counting the embedded ones; give yours another", path, name)
		}
		if err := checkMember(members[i].Type, path+"."+name, outer); err != nil {
			return err
		}
	}
	return nil
}

// HasOwnJSON reports whether a type reads its own JSON, as resource.Quantity does.
func HasOwnJSON(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

// membersOf returns a struct's config fields, those of embedded structs included, and their YAML names.
func membersOf(structType reflect.Type) (names []string, members []reflect.StructField) {
	return structfields.Of(structType, "json")
}
