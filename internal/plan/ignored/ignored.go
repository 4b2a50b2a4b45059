// Package ignored tells which changed fields a deployer such as Argo CD is set to ignore, for example by an Application's
// ignoreDifferences.
package ignored

import (
	"slices"
	"strconv"

	"github.com/gobwas/glob"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Paths are the ignored parts of one object.
type Paths [][]step

// step is one element of an ignored path. It reports whether it matches a child, given the child's key or index and its
// value.
type step func(place manifest.Segment, value *manifest.Node) bool

// In returns the paths that the rules ignore in an object. It leaves out a jq expression that is more than a simple path.
func In(id manifest.ID, rules []syncpolicy.IgnoreRule) Paths {
	var paths Paths
	for _, rule := range rules {
		if !covers(rule, id) {
			continue
		}
		for _, pointer := range rule.JSONPointers {
			paths = append(paths, parsePointer(pointer))
		}
		for _, expression := range rule.JQPathExpressions {
			paths = append(paths, parseJQ(expression))
		}
	}
	return slices.DeleteFunc(paths, func(steps []step) bool { return len(steps) == 0 })
}

func covers(rule syncpolicy.IgnoreRule, id manifest.ID) bool {
	return matches(rule.Group, id.Group) && matches(rule.Kind, id.Kind) &&
		(rule.Namespace == "" || rule.Namespace == id.Namespace) && (rule.Name == "" || rule.Name == id.Name)
}

// matches reports whether a name matches a glob such as *.crossplane.io, by Argo CD's rules. An invalid glob matches
// nothing.
func matches(pattern, name string) bool {
	compiled, err := glob.Compile(pattern)
	return err == nil && compiled.Match(name)
}

// Cover reports whether a field that differs between two versions of the object is at or below one of the paths.
func (p Paths) Cover(field fields.Change, before, after *manifest.Node) bool {
	if len(p) == 0 {
		return false
	}
	values := valuesAlong(field, before, after)
	return slices.ContainsFunc(p, func(steps []step) bool { return leadTo(steps, field.Path, values) })
}

// valuesAlong returns the value at each step of a changed field's path. For a removed field, the values come from the earlier
// version of the object, in which a list item on the way may have another index than the path gives.
func valuesAlong(field fields.Change, before, after *manifest.Node) []*manifest.Node {
	values := make([]*manifest.Node, len(field.Path))
	for i, place := range field.Path {
		next := field.Path[i : i+1]
		if place.IsKey() || i == len(field.Path)-1 { // The path of a removed item already ends in its earlier index.
			before = before.Follow(next)
		} else {
			before = fields.EarlierItem(before, after, place.Index)
		}
		after = after.Follow(next)
		if values[i] = after; field.After == nil {
			values[i] = before
		}
	}
	return values
}

func leadTo(steps []step, path manifest.Path, values []*manifest.Node) bool {
	if len(steps) > len(path) {
		return false
	}
	for i, leadsTo := range steps {
		if !leadsTo(path[i], values[i]) {
			return false
		}
	}
	return true
}

// named returns a step that matches one key or index.
func named(name string) step {
	return func(place manifest.Segment, _ *manifest.Node) bool {
		if place.IsKey() {
			return place.Key == name
		}
		return strconv.Itoa(place.Index) == name
	}
}
