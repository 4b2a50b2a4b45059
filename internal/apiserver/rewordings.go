package apiserver

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// rewording replaces a message of the server's that does not tell a reader what is wrong.
type rewording struct {
	// starts is how the server's message begins.
	starts string
	Problem
	// sibling is set if the server blames the wrong field. It is the key of the field that is really at fault, in the same
	// block.
	sibling string
}

var rewordings = []rewording{
	{starts: "`selector` does not match template", Problem: Problem{
		Cause: Mismatch, Message: "the template's labels must match the selector", Remedy: "keep the labels that it names",
	}},
	{starts: "`selector` not auto-generated", Problem: Problem{
		Cause: Generated, Message: "a Job's selector is generated", Remedy: "remove the selector, or set manualSelector: true",
	}},
	{starts: "`selector` will be auto-generated", Problem: Problem{Cause: Generated, Message: "a CronJob cannot set its Jobs' selector"}},
	{starts: `supported values: "nil", "false"`, Problem: Problem{Cause: Generated, Message: "a CronJob cannot use manualSelector"}},
	{starts: "container not found", Problem: Problem{
		Cause: NotFound, IsOfKey: true, Message: "the pod has no container of that name", Remedy: "end the key with the name of a container",
	}},
	{starts: "invalid character ", Problem: Problem{
		Message: "the value is not valid JSON", Remedy: "correct it; kubectl create secret docker-registry writes one",
	}},
	{starts: "finalizer orphan and", Problem: Problem{
		Message: "an object cannot have both orphan and foregroundDeletion", Remedy: "keep one of the two",
	}},
	{starts: "must be a valid IP address", Problem: Problem{
		Message: "the value is not an IP address", Remedy: "write an address such as 10.0.0.1, with no mask or port",
	}},
	{starts: "unsupported scope applied to resource", Problem: Problem{
		Message: "a quota with this scope cannot limit all that is under hard", Remedy: "move those limits to a quota without this scope",
	}},
	{starts: "may not specify both ipBlock", Problem: Problem{Message: "a peer has both an ipBlock and a selector", Remedy: "split it into two peers"}},
	{starts: "must specify a peer", Problem: Problem{Cause: Missing, Message: "a peer is empty", Remedy: "give it either an ipBlock or selectors"}},
	{starts: "conflicting scopes", Problem: Problem{Message: "no pod is in two opposite scopes", Remedy: "keep one of the two"}},
	{starts: "value must be empty when `operator` is 'Exists'", sibling: "value", Problem: Problem{
		Message: "Exists takes no value", Remedy: "remove the value, or use Equal",
	}},
	{starts: "effect must be 'NoExecute' when", sibling: "tolerationSeconds", Problem: Problem{
		Message: "tolerationSeconds needs the effect NoExecute", Remedy: "remove it, or set effect: NoExecute",
	}},
	{starts: "operator must be Exists when `key` is empty", sibling: "key", Problem: Problem{
		Message: "a toleration without a key needs the operator Exists", Remedy: "name the taint, or use Exists to tolerate every taint",
	}},
}

func reword(path manifest.Path, detail string) (p Problem, found bool) {
	at := slices.IndexFunc(rewordings, func(r rewording) bool { return strings.HasPrefix(detail, r.starts) })
	if at < 0 {
		return Problem{}, false
	}
	p = rewordings[at].Problem
	p.Path = path
	if sibling := rewordings[at].sibling; sibling != "" && len(path) > 0 {
		p.Path = append(slices.Clone(path[:len(path)-1]), manifest.Key(sibling))
	}
	return p, true
}
