package podindex

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// operands describes the custom objects of a namespace, for which operators may make pods. No table can list the labels of
// every operator's pods. So a selector is assumed to match such pods if it mentions the custom object. See
// [operands.explain].
type operands struct {
	// prefixes holds each API group and the domains above it as label prefixes, such as postgresql.cnpg.io/ and cnpg.io/.
	prefixes map[string]bool
	names    map[string]bool
	kinds    map[string]bool // in lower case
	// labels are the labels that appear in the objects' specs, under keys such as labels and podLabels.
	labels map[kinds.Label]bool
}

func newOperands() operands {
	return operands{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[kinds.Label]bool{}}
}

func (o operands) add(object *manifest.Object) {
	kind := object.GroupKind()
	for domain := kind.Group; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		o.prefixes[domain+"/"] = true
	}
	if kinds.ServesOtherPods(kind) {
		return
	}
	o.names[object.Name()], o.kinds[strings.ToLower(kind.Kind)] = true, true
	o.addLabels(object.Node().Get("spec"))
}

func (o operands) addLabels(node *manifest.Node) {
	node.Walk(func(block *manifest.Node) {
		for key, value := range block.Entries() {
			if key == "labels" || strings.HasSuffix(key, "Labels") && key != "matchLabels" {
				for name, text := range value.Entries() {
					o.labels[kinds.Label{Key: name, Value: text.Text()}] = true
				}
			}
		}
	})
}

// explain reports whether a requirement mentions one of the custom objects. Its key may have the operator's domain as a
// prefix. Its value may be the object's kind, or the object's name with an optional suffix such as -primary. Or it may ask
// for a label from the object's spec.
func (o operands) explain(r kinds.Requirement) bool {
	return o.prefixes[prefixOf(r.Key)] || r.Operator == kinds.In && slices.ContainsFunc(r.Values, func(field manifest.Field) bool {
		value := field.Node().Text()
		return o.labels[kinds.Label{Key: r.Key, Value: value}] || o.kinds[strings.ReplaceAll(value, "-", "")] || o.startsWithName(value)
	})
}

func (o operands) startsWithName(value string) bool {
	for ; value != ""; value = value[:max(strings.LastIndexByte(value, '-'), 0)] {
		if o.names[value] {
			return true
		}
	}
	return false
}
