package apply

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/plan/fields"
	"github.com/kascade/kascade/internal/unfinished"
)

// later describes how the manifest after the change may still be patched or filled in before it is applied.
func (r Request) later() unfinished.Manifest { return unfinished.Of(r.After, r.Origin, r.mode()) }

// certain returns the problems that are sure to reach the server. It drops a problem that a later patch, or the value of a
// placeholder such as ${VAR}, could still mend.
func (r Request) certain(problems []apiserver.Problem) []apiserver.Problem {
	if len(problems) == 0 {
		return nil
	}
	later := r.later()
	return slices.DeleteFunc(slices.Clone(problems), func(p apiserver.Problem) bool { return later.DoubtOn(p) != "" })
}

// restsOnPlaceholder reports whether a refusal may go away once placeholders such as ${VAR} are filled in. If the server
// names the fields at fault, each of them must hold a placeholder. If the server names no field, one placeholder among the
// changed fields is enough.
func (u *Update) restsOnPlaceholder(refusal Refusal, p apiserver.Problem) bool {
	doubtful := fields.Where(refusal.Fields, u.mayBeEqual)
	return len(doubtful) > 0 && (len(doubtful) == len(refusal.Fields) || len(around(p.Path, refusal.Fields)) == 0)
}

func (u *Update) mayBeEqual(c fields.Change) bool {
	before, after := u.request.Before, u.request.After
	if c.Hidden {
		secret := func(object *manifest.Object) string {
			return cmp.Or(object.Node().Get("stringData", c.Key()), object.Node().Get("data", c.Key())).Text()
		}
		return c.Before != nil && c.After != nil && (before.IsEncrypted() || after.IsEncrypted() || placeholder.MayBeEqual(secret(before), secret(after)))
	}
	for _, object := range []*manifest.Object{before, after} {
		if value := object.Node().Follow(c.Path); value.IsScalar() && !placeholder.IsIn(value.Text()) && placeholder.IsAt(object.Root().Follow(c.Path)) {
			return true
		}
	}
	return c.MayBeEqual()
}
