package typedconfig

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Encode is the reverse of [Decode]. A field with its zero value is left out, and so gets its default. An empty list or
// map is kept, because in a spec it means something different from a missing one. encoding/json's omitempty would drop
// it.
func Encode(config any) *manifest.Node { return encode(reflect.ValueOf(config)) }

func encode(value reflect.Value) *manifest.Node {
	if field, isField := value.Interface().(manifest.Field); isField {
		return field.Node()
	}
	if HasOwnJSON(value.Type()) || value.CanInt() || value.CanUint() || value.CanFloat() {
		return encodeJSON(value)
	}
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return manifest.NewNull()
		}
		return encode(value.Elem())
	case reflect.Struct:
		return encodeStruct(value)
	case reflect.Slice:
		items := make([]*manifest.Node, value.Len())
		for i := range items {
			items[i] = encode(value.Index(i))
		}
		return manifest.NewList(items...)
	case reflect.Map:
		var entries []manifest.Entry
		for key, entry := range value.Seq2() {
			entries = append(entries, manifest.Entry{Key: key.String(), Value: encode(entry)})
		}
		slices.SortFunc(entries, func(a, b manifest.Entry) int { return strings.Compare(a.Key, b.Key) })
		return manifest.NewMap(entries...)
	case reflect.Bool:
		return manifest.NewBool(value.Bool())
	default:
		return manifest.NewString(value.String())
	}
}

// encodeJSON encodes a value through its JSON form. A value that has none, such as NaN, becomes a string with the
// error's text, which decoding then refuses.
func encodeJSON(value reflect.Value) *manifest.Node {
	addressable := reflect.New(value.Type())
	addressable.Elem().Set(value)
	node, err := manifest.Marshal(addressable.Interface())
	if err != nil {
		return manifest.NewString(err.Error())
	}
	return node
}

func encodeStruct(value reflect.Value) *manifest.Node {
	var entries []manifest.Entry
	names, members := membersOf(value.Type())
	for i, name := range names {
		if member := value.FieldByIndex(members[i].Index); !member.IsZero() {
			entries = append(entries, manifest.Entry{Key: name, Value: encode(member)})
		}
	}
	return manifest.NewMap(entries...)
}
