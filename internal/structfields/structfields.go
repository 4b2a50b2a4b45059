// Package structfields lists the fields of a Go struct as a JSON or YAML decoder sees them.
package structfields

import (
	"reflect"
	"slices"
	"strings"
)

// Of returns the fields of a struct, and their names under a tag such as "json". An embedded or inline struct is
// replaced by its fields.
//
// reflect.VisibleFields will not do here. It hides an embedded field if an outer field has the same Go name, even when
// their tags differ.
func Of(structType reflect.Type, tag string) (names []string, members []reflect.StructField) {
	for member := range structType.Fields() {
		name, options, _ := strings.Cut(member.Tag.Get(tag), ",")
		switch {
		case name == "" && member.Type.Kind() == reflect.Struct && (member.Anonymous || strings.Contains(options, "inline")):
			innerNames, innerMembers := Of(member.Type, tag)
			for i := range innerMembers {
				innerMembers[i].Index = slices.Concat(member.Index, innerMembers[i].Index)
			}
			names, members = append(names, innerNames...), append(members, innerMembers...)
		case member.IsExported() && name != "-":
			names, members = append(names, name), append(members, member)
		}
	}
	return names, members
}

// Types returns the types of the fields that [Of] finds, by name. A field with no name in its tag is left out.
func Types(structType reflect.Type, tag string) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	names, members := Of(structType, tag)
	for i, name := range names {
		if name != "" {
			types[name] = members[i].Type
		}
	}
	return types
}
