package controllers

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Condition is a test that a changed field must pass for a rule to apply.
type Condition struct {
	// Text describes the condition in docs/controller-rules.md, where "it" is the field. An example is "it is removed".
	Text  string
	holds func(setting) bool
}

// setting is what a condition sees of one changed field.
type setting struct {
	*Edit
	field fields.Change
	// The fields "was" and "is" hold the old and new value at the rule's path, which may lie above the changed field.
	// If that path has a *, they hold the changed field's own values.
	was, is *manifest.Node
}

var (
	// bothSet holds if the field is present before and after. Use it for a CEL transition rule, which runs only if both
	// values exist. Use it also for a field that a webhook may fill in when it is absent.
	bothSet = Condition{"it is set before and after", func(s setting) bool { return s.was != nil && s.is != nil }}
	wasSet  = Condition{"it was set", func(s setting) bool { return !isEmpty(s.was) }}
	isSet   = Condition{"it is set", func(s setting) bool { return !isEmpty(s.field.After) }}
	added   = Condition{"it is added", func(s setting) bool { return s.was == nil }}
	removed = Condition{"it is removed", func(s setting) bool { return s.was != nil && s.is == nil }}
	toggled = Condition{"it is added or removed", func(s setting) bool { return (s.was == nil) != (s.is == nil) }}

	// notEmpty holds if the field has a value before or after the change. An empty list or string counts as no value. An
	// empty map counts as a value, since it may switch a feature on.
	notEmpty = Condition{"it is more than an empty list or string", func(s setting) bool { return !isEmpty(s.field.Before) || !isEmpty(s.field.After) }}

	// notEmptyBlock is like notEmpty, but counts an empty map as no value.
	notEmptyBlock = Condition{"it is more than an empty value", func(s setting) bool { return !holdsNothing(s.field.Before) || !holdsNothing(s.field.After) }}

	otherItems = Condition{"more than its order changes", func(s setting) bool { return !slices.Equal(sortedItems(s.was), sortedItems(s.is)) }}

	shrinks = Condition{"it is lower", func(s setting) bool {
		was, wasCount := s.was.Int()
		is, isCount := s.is.Int()
		return wasCount && isCount && is < was
	}}

	lowersVersion = versions("the version is lower", func(was, is *version.Version) bool { return is.LessThan(was) })
	skipsMinor    = versions("it skips a minor version", func(was, is *version.Version) bool {
		return is.AtLeast(version.MajorMinor(was.Major(), was.Minor()+2))
	})
)

// isEmpty reports whether a value is absent, or is a list or string that holds nothing.
func isEmpty(value *manifest.Node) bool {
	return value.Kind() == manifest.Null || value.Kind() == manifest.List && value.Len() == 0 || value.Kind() == manifest.String && value.Text() == ""
}

func sortedItems(list *manifest.Node) (digests []string) {
	for _, item := range list.Items() {
		digests = append(digests, item.Digest())
	}
	slices.Sort(digests)
	return digests
}

// versions returns a condition that compares the field's old and new version. The condition is false if either value cannot
// be parsed as a version, as with ${VERSION}.
func versions(text string, holds func(was, is *version.Version) bool) Condition {
	return Condition{text, func(s setting) bool {
		was, wasErr := version.ParseGeneric(s.was.Text())
		is, isErr := version.ParseGeneric(s.is.Text())
		return wasErr == nil && isErr == nil && holds(was, is)
	}}
}

func not(text string, opposite Condition) Condition {
	return Condition{text, func(s setting) bool { return !opposite.holds(s) }}
}

// where holds if another field of the edited object has one of the values.
func where(path string, values ...string) Condition {
	return Condition{"`" + path + "` is " + strings.Join(values, " or "), func(s setting) bool { return slices.Contains(values, at(s.After, path).Text()) }}
}

// unless is the opposite of where.
func unless(path string, values ...string) Condition {
	return not("`"+path+"` is not "+strings.Join(values, " or "), where(path, values...))
}

func having(path string) Condition {
	return Condition{"`" + path + "` is set", func(s setting) bool { return at(s.After, path) != nil }}
}

func lacking(path string) Condition {
	return Condition{"`" + path + "` is not set", func(s setting) bool { return at(s.After, path) == nil }}
}

func notAnnotated(key string) Condition {
	return Condition{"there is no annotation `" + key + "`", func(s setting) bool { return s.After.Get("metadata", "annotations", key) == nil }}
}

// from holds if the field had one of the values before the change.
func from(values ...string) Condition {
	return Condition{"it was " + strings.Join(values, " or "), func(s setting) bool { return slices.Contains(values, s.was.Text()) }}
}

func holdsNothing(value *manifest.Node) bool {
	return isEmpty(value) || value.Kind() == manifest.Map && value.Len() == 0
}

// switches holds if the field changes to the given value, or away from it.
func switches(value string) Condition {
	return Condition{"it becomes or stops being " + value, func(s setting) bool { return s.was.Text() == value || s.is.Text() == value }}
}

func inBoth(path string) Condition {
	return Condition{"`" + path + "` is set before and after", func(s setting) bool { return at(s.Before, path) != nil && at(s.After, path) != nil }}
}
