package crdschema

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kascade/kascade/internal/manifest"
)

// IsImmutabilityRule reports whether a CEL rule is "self == oldSelf", the usual way to make a field immutable.
func IsImmutabilityRule(rule string) bool {
	rule = strings.Join(strings.Fields(rule), "")
	return rule == "self==oldSelf" || rule == "oldSelf==self"
}

// isFrozen reports whether a schema has a rule that makes its field immutable.
func isFrozen(schema *manifest.Node) bool {
	for _, validation := range schema.Get("x-kubernetes-validations").Items() {
		if IsImmutabilityRule(validation.Get("rule").Text()) {
			return true
		}
	}
	return false
}

// Freeze reports whether a CRD makes the field, or a block around it, immutable.
func (x Index) Freeze(field manifest.Field) bool {
	for _, schema := range x.schemasOf(field.Object()) {
		for _, step := range field.Path() {
			if schema = schemaBelow(schema, step); isFrozen(schema) {
				return true
			}
		}
	}
	return false
}

// Objection returns why a CRD would refuse the entries in a map of strings, or "". The map need not exist yet.
// The text completes a sentence that starts with "the CRD". Rules in CEL are not evaluated.
func (x Index) Objection(stringMap manifest.Field, entries []manifest.Entry) string {
	path := stringMap.Path()
	for _, schema := range x.schemasOf(stringMap.Object()) {
		if slices.ContainsFunc(entries, func(e manifest.Entry) bool {
			return !hasPlaceFor(schema, append(slices.Clip(path), manifest.Key(e.Key)))
		}) {
			return "has no such field"
		}
		field := stringMap.Object().Root()
		for _, step := range path {
			if required := missingSibling(schema, step.Key); required != "" && !field.Exists() {
				return fmt.Sprintf("requires %s in %s, which would have to be created", required, field.Path())
			}
			schema, field = schemaBelow(schema, step), field.Follow(manifest.Path{step})
		}
		if objection := breaksLimit(schema, stringMap.Node(), entries); objection != "" {
			return objection
		}
	}
	return ""
}

func schemaBelow(schema *manifest.Node, step manifest.Segment) *manifest.Node {
	if !step.IsKey() {
		return schema.Get("items")
	}
	return cmp.Or(schema.Get("properties", step.Key), schema.Get("additionalProperties"))
}

// missingSibling returns a field other than key that the schema requires and gives no default, or "". A new block that
// held only key would be invalid without that field.
func missingSibling(schema *manifest.Node, key string) string {
	for _, required := range schema.Get("required").Items() {
		if name := required.Text(); name != key && schema.Get("properties", name, "default") == nil {
			return name
		}
	}
	return ""
}

func breaksLimit(schema, present *manifest.Node, entries []manifest.Entry) string {
	count, valueOf := int64(present.Len()), present.Lookup()
	for _, entry := range entries {
		if valueOf(entry.Key) == nil {
			count++
		}
		if !fits(schemaBelow(schema, manifest.Key(entry.Key)), entry.Value.Text()) {
			return "refuses the value of " + entry.Key
		}
	}
	if most, limited := schema.Get("maxProperties").Int(); limited && count > most {
		return fmt.Sprintf("allows at most %d keys here", most)
	}
	return ""
}

func fits(schema *manifest.Node, text string) bool {
	if most, limited := schema.Get("maxLength").Int(); limited && int64(utf8.RuneCountInString(text)) > most {
		return false
	}
	if pattern := schema.Get("pattern").Text(); pattern != "" {
		matches, err := regexp.MatchString(pattern, text)
		return matches || err != nil // A broken pattern is ignored, since the API server would refuse the CRD itself.
	}
	return true
}
