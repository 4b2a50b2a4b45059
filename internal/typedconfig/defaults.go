package typedconfig

import "reflect"

// CopyOfDefaults returns a spec whose config fields share no slice, map or pointer with the defaults. A function that
// edits one spec then cannot change the next. Fields that are not part of the config are copied as by an assignment. A
// deep-copy library would not do, since it would drop unexported fields, such as the value of a resource.Quantity.
func CopyOfDefaults[S any](defaults S) *S {
	unshare(reflect.ValueOf(&defaults).Elem())
	return &defaults
}

// unshare replaces each slice, map and pointer in a value with a copy.
func unshare(value reflect.Value) {
	if value.IsZero() {
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(unshared(value.Elem()).Addr())
	case reflect.Slice:
		items := reflect.MakeSlice(value.Type(), 0, value.Len())
		for _, item := range value.Seq2() {
			items = reflect.Append(items, unshared(item))
		}
		value.Set(items)
	case reflect.Map:
		entries := reflect.MakeMap(value.Type())
		for key, entry := range value.Seq2() {
			entries.SetMapIndex(key, unshared(entry))
		}
		value.Set(entries)
	case reflect.Struct:
		_, members := membersOf(value.Type())
		for _, member := range members {
			unshare(value.FieldByIndex(member.Index))
		}
	default: // A scalar shares nothing.
	}
}

func unshared(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	unshare(copied)
	return copied
}
