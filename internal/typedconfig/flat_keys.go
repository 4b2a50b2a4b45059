package typedconfig

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// Unflatten turns the flat keys of a ConfigMap's data into nested fields under block. For example, "labels.team: blue"
// becomes labels: {team: blue}. structType says which fields exist, and what types they have.
func Unflatten(data, block manifest.Field, structType reflect.Type, report Report) {
	d := decoder{report}
	if !data.Exists() || !d.expect(data, manifest.Map) {
		return
	}
	// The keys are sorted so that "labels" is set before "labels.team", which then adds to that map.
	entries := maps.Collect(data.Entries())
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if target, valueType, ok := d.findTarget(entries[key], block, structType); ok {
			target.Set(d.interpret(entries[key], valueType))
		}
	}
}

// findTarget follows a dotted key through the spec's type, and returns the field to set and its type. Once it reaches a
// map, the rest is a single key: "labels.example.com/team" means the label example.com/team.
func (d decoder) findTarget(entry, target manifest.Field, valueType reflect.Type) (manifest.Field, reflect.Type, bool) {
	for rest, more := entry.Last().Key, true; more; {
		if valueType.Kind() == reflect.Pointer {
			valueType = valueType.Elem()
		}
		if valueType.Kind() == reflect.Map {
			return target.Get(rest), valueType.Elem(), true
		}
		if valueType.Kind() != reflect.Struct {
			d.report(entry, "%s has no fields; give its whole value under that key", target.Last().Key)
			return target, nil, false
		}
		var name string
		name, rest, more = strings.Cut(rest, ".")
		names, members := membersOf(valueType)
		at := slices.Index(names, name)
		if at < 0 {
			d.report(entry, "unknown field; %s", suggest.Remedy(name, names))
			return target, nil, false
		}
		target, valueType = target.Get(name), members[at].Type
	}
	return target, valueType, true
}

// interpret reads an entry's text as a value of the type.
func (d decoder) interpret(entry manifest.Field, valueType reflect.Type) *manifest.Node {
	if valueType.Kind() == reflect.Pointer {
		valueType = valueType.Elem()
	}
	node := entry.Node()
	text := strings.TrimSpace(node.Text())
	switch {
	case valueType.Kind() == reflect.String && node.Kind() == manifest.Null:
		return manifest.NewString("")
	case valueType.Kind() == reflect.String || node.Kind() != manifest.String:
		return node
	case valueType.Kind() == reflect.Slice && valueType.Elem().Kind() == reflect.String &&
		!strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "- "):
		return manifest.NewStrings(manifest.SplitAtCommas(strings.ReplaceAll(text, "\n", ","))...)
	}
	values, err := manifest.ParseDocuments("", []byte(node.Text()))
	if err != nil || len(values) > 1 {
		d.report(entry, "the value is not one YAML value; correct its syntax")
		return nil
	}
	if len(values) == 0 {
		return manifest.NewNull()
	}
	if value := values[0].Node(); valueType.Kind() == reflect.Slice && value.Kind() == manifest.Map {
		return manifest.NewList(value)
	}
	return values[0].Node()
}
