package apply

import (
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// withoutEchoes drops the problem with a missing field if the same map has an unknown key. For example, "image is required"
// adds nothing to the report of the unknown key "imgae".
func withoutEchoes(problems []apiserver.Problem, object *manifest.Object) []apiserver.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p apiserver.Problem) bool {
		return p.Cause != apiserver.UnknownField && object.Node().Follow(p.Path) == nil && len(unknownBeside(p, problems)) > 0
	})
}

// unknownBeside returns the problems about unknown keys that are in the same map as p's field.
func unknownBeside(p apiserver.Problem, problems []apiserver.Problem) []apiserver.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(other apiserver.Problem) bool {
		return other.Cause != apiserver.UnknownField || len(p.Path) == 0 || len(other.Path) != len(p.Path) || !other.Path.Within(p.Path[:len(p.Path)-1])
	})
}

// markUnknownKeys sets [fields.Change.UnknownKey] on each change to a field that one of the problems calls unknown.
func markUnknownKeys(changed []fields.Change, problems []apiserver.Problem) {
	for i, c := range changed {
		changed[i].UnknownKey = slices.ContainsFunc(problems, func(p apiserver.Problem) bool {
			return p.Cause == apiserver.UnknownField && slices.Equal(p.Path, c.Path)
		})
	}
}

// explainInvalid returns the problems to report for an edit that makes the object invalid. If the server drops a misspelt
// key and then finds the field missing, the problem with the key comes first.
func (u *Update) explainInvalid(invalid []apiserver.Problem) (told []apiserver.Problem) {
	for _, p := range withoutEchoes(invalid, u.request.After) {
		if u.request.After.Node().Follow(p.Path) == nil {
			told = append(told, unknownBeside(p, u.outcome.Dropped)...)
		}
		told = append(told, p)
	}
	return told
}

// showRemovals marks each field that leaves the manifest as removed. Without this, an edit that makes the object invalid
// would show the field as changed to the zero value or default that decoding gave it.
func (u *Update) showRemovals() {
	for i, c := range u.Changed {
		if !c.Hidden && c.After.IsScalar() && u.request.Before.Node().Follow(c.Path) != nil && u.request.After.Node().Follow(c.Path) == nil {
			u.Changed[i].After = nil
		}
	}
}
