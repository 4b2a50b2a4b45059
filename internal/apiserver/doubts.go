package apiserver

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
)

// unknowns are the fields whose real values the server did not see. Such a field holds a placeholder such as ${APP}, or held
// a value that [submission.mend] replaced.
type unknowns struct {
	// at has the paths of the unknown fields. above has the paths of all the blocks that contain an unknown field.
	at, above map[string]bool
	// keysNear gives, for a block, the keys of the unknown values that are at most two steps below it.
	keysNear map[string][]string
	hasName  bool
}

func newUnknowns(paths []manifest.Path) unknowns {
	u := unknowns{at: map[string]bool{}, above: map[string]bool{}, keysNear: map[string][]string{}}
	for _, path := range paths {
		key := path[len(path)-1].Key
		u.at[path.String()], u.hasName = true, u.hasName || key == "name"
		for depth := range path {
			block := path[:depth].String()
			if u.above[block] = true; len(path)-depth <= 2 && key != "" {
				u.keysNear[block] = append(u.keysNear[block], key)
			}
		}
	}
	return u
}

func placeholdersIn(root *manifest.Node) (paths []manifest.Path) {
	walk(nil, root, func(path manifest.Path, node *manifest.Node) {
		if node.Kind() == manifest.String && placeholder.IsIn(node.Text()) {
			paths = append(paths, slices.Clone(path))
		}
	})
	return paths
}

// explain reports whether an unknown value may be the cause of a problem. The value may be that of the field
// at fault, lie within that field, or belong to another field that the server compares it with.
func (u unknowns) explain(p Problem, l *locator) bool {
	if len(u.at) == 0 || p.IsOfKey {
		return false
	}
	for depth := range len(p.Path) + 1 {
		if u.at[p.Path[:depth].String()] {
			return true
		}
	}
	switch {
	case p.Cause.IsOfDecoding(), p.Cause == TooLong:
		return false
	case u.above[p.Path.String()]:
		return true
	case p.Cause == NotFound:
		return u.hasName
	case len(p.Path) == 0 || slices.Contains(p.Path, manifest.Key("metadata")):
		return false
	case len(p.Path) > 2 && p.Path[len(p.Path)-2].Key == "requests": // The server compares a request with its limit.
		return u.at[slices.Concat(p.Path[:len(p.Path)-2], keys("limits", p.Path[len(p.Path)-1].Key)).String()]
	}
	isDefault := l.at(p.Path) == nil && p.Cause != Missing
	return slices.ContainsFunc(u.keysNear[p.Path[:len(p.Path)-1].String()], func(key string) bool {
		// If a rule involves two fields, its message usually names the other field, or else the other field is called
		// "type". Short and common keys such as "cpu" and "name" do not count, since a message may contain them by chance.
		return isDefault || key == "type" || len(key) > len("cpu") && key != "name" && key != "value" && strings.Contains(p.Message, key)
	})
}

// sort splits a request's problems into sure errors, and those that a placeholder may have caused.
// It drops the validation errors that only follow from a value that could not be decoded.
func (s *submission) sort(decoding, validation []Problem) (errors, doubtful []Problem) {
	if len(decoding)+len(validation) == 0 {
		return nil, nil
	}
	replaced, placeholders := newUnknowns(s.replaced), newUnknowns(append(placeholdersIn(s.written), s.filled...))
	undecoded := map[string]bool{}
	for _, p := range decoding {
		undecoded[p.Path.String()] = true
	}
	validation = slices.DeleteFunc(validation, func(p Problem) bool {
		return !p.IsOfKey && undecoded[p.Path.String()] || replaced.explain(p, s.locator)
	})
	for _, p := range slices.Concat(decoding, validation) {
		if placeholder.IsIn(p.Message) || placeholders.explain(p, s.locator) {
			doubtful = append(doubtful, p)
		} else {
			errors = append(errors, p)
		}
	}
	return s.locator.mask(errors), s.locator.mask(doubtful)
}

// errorsBehind returns the errors that placeholders hide. For example, the server does not validate the template of a
// workload whose selector holds ${APP}. So errorsBehind replaces each placeholder with a plain word, and validates the
// manifest again.
func (s *Server) errorsBehind(sub *submission, v *Verdict) []Problem {
	if !slices.ContainsFunc(v.Doubtful, func(p Problem) bool { return p.Path.Within(keys("spec", "selector")) }) {
		return nil
	}
	paths, holder := placeholdersIn(sub.written), manifest.NewObject(sub.written, "")
	for _, path := range paths {
		field := holder.Root().Follow(path)
		field.SetString(placeholder.Fill(field.Node().Text()))
	}
	again := sub.submit(holder.Node(), sub.mode)
	again.filled = paths
	_, a := again.create()
	return slices.DeleteFunc(newIn(s.verdictOn(again, a).Errors, v.Errors), func(p Problem) bool { return p.Cause == Mismatch })
}
