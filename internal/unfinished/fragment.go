package unfinished

import (
	"path"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

var patchWord = regexp.MustCompile(`(?i)(^|[^a-z])patch(es)?([^a-z]|$)`)

// patchesFolder matches a folder called patches, and the two levels of folders under it. The depth is limited because a
// whole repository may be checked out somewhere under a folder of that name.
var patchesFolder = regexp.MustCompile(`(^|/)patches/([^/]+/){0,2}$`)

// looksLikePatch reports whether an object seems to be a patch. It looks for the word "patch" in the file's name, for a
// folder called patches, and for keys such as $patch that only a strategic merge patch has. A HelmRelease that names no
// chart counts too.
func looksLikePatch(object *manifest.Object) bool {
	folder, name := path.Split(object.File())
	spec := object.Node().Get("spec")
	lacksChart := object.GroupKind() == kinds.FluxRelease && spec.Get("chart") == nil && spec.Get("chartRef") == nil
	return patchWord.MatchString(name) || patchesFolder.MatchString(folder) || lacksChart || object.Node().Any(func(block *manifest.Node) bool {
		for key := range block.Entries() {
			if isPatchDirective(key) {
				return true
			}
		}
		return false
	})
}

func isPatchDirective(key string) bool {
	return key == "$patch" || key == "$retainKeys" || strings.HasPrefix(key, "$setElementOrder/") || strings.HasPrefix(key, "$deleteFromPrimitiveList/")
}

// isMarkedPartial reports whether an object tells its deployer to merge it into one that exists.
func isMarkedPartial(object *manifest.Object, mode apiserver.Mode) bool {
	return mode == apiserver.ServerSide && syncpolicy.HasSyncOption(object, "Validate=false") || syncpolicy.IsMergedByFlux(object)
}

// mayBeMendedByTheRest reports whether a fragment's problem may go away once the fragment is merged into the whole object.
func mayBeMendedByTheRest(p apiserver.Problem, field manifest.Field) bool {
	value := field.Node()
	switch {
	case p.Cause.IsAbsence(), p.Cause == apiserver.Mismatch, isPatchDirective(field.Last().Key), restsOnAbsentField(p, field):
		return true
	case value.Kind() == manifest.Null: // The field is absent, or the patch removes it.
		return true
	case p.IsOfKey:
		return false
	case value.IsScalar():
		return value.Text() == ""
	default: // A rule on a whole block may be met by fields that the rest of the object supplies.
		return p.Cause == apiserver.Invalid
	}
}

// dependencies lists the server's rules that refuse one field because of another field. In each entry, "says" is a part of
// the rule's message. "on" is the dotted path to the other field, from any block that contains the refused field.
var dependencies = []struct{ says, on string }{
	{"`type` is", "type"},
	{"externally-accessible services", "type"},
	{"`externalTrafficPolicy` is", "externalTrafficPolicy"},
	{"when maxUnavailable is non-zero", "maxUnavailable"},
	{"without restartPolicy=Always", "restartPolicy"},
	{"requires indexed completion mode", "completionMode"},
	{"local APIServices", "service"},
	{`+"."+spec.group`, "spec.group"},
	{"must be spec.names.plural", "spec.names.plural"},
	{"must be `spec.version", "spec.version"},
	{"PriorityClass must be", "value"},
}

// restsOnAbsentField reports whether a field is refused only because the fragment does not set another field. For example, a
// nodePort is refused in a patch that does not repeat the Service's type.
func restsOnAbsentField(p apiserver.Problem, field manifest.Field) bool {
	for _, d := range dependencies {
		if strings.Contains(p.Message, d.says) && !isSetAround(field, strings.Split(d.on, ".")) {
			return true
		}
	}
	return false
}

func isSetAround(field manifest.Field, keys []string) bool {
	for depth := range field.Path() {
		if field.Object().Node().Follow(field.Path()[:depth]).Get(keys...).Kind() != manifest.Null {
			return true
		}
	}
	return false
}
