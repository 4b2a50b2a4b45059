package helm

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kascade/kascade/internal/diag"
)

// A template can ask the cluster three things: whether an object exists (lookup), whether a custom resource's API is
// served (.Capabilities.APIVersions), and whether the release is installed already (.Release.IsUpgrade). kascade has no
// cluster, so it answers no to each, unless [Release.APIVersions] lists the API. A branch that needs a yes is therefore
// never rendered, and an edit to it changes no object. A [search] finds those parts of the templates, so that a plan can
// report such an edit as unknown.

// questions records what a release's templates ask of the cluster.
type questions struct {
	served common.VersionSet
	values map[string]any
	// lookups has the arguments of each call of lookup.
	lookups map[string]bool
	// stored has the fields, such as .metrics.enabled, into which a template writes an answer by calling Sprig's set
	// function. Each field maps to the message about its question.
	stored map[string]string
	// output has the rendered text of each template that gives objects.
	output []string
	// helpers returns the text of each define, by its name.
	helpers func() map[string]string
}

func (q *questions) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	q.lookups[strings.Join([]string{apiVersion, kind, namespace, name}, " ")] = true
	return map[string]any{}, nil
}

var (
	lookupCall   = regexp.MustCompile(`(^|[\s({-])lookup\s`)
	variableName = regexp.MustCompile(`(\$\w+)`)
	assignment   = regexp.MustCompile(`(\$\w+)\s*=[^=]`)
	upgradeTest  = regexp.MustCompile(`\.Is(Upgrade|Install)\b`)
	helperCall   = regexp.MustCompile(`\b(?:include|template)\s+["` + "`" + `]([^"` + "`" + `]+)`)
	fileUse      = regexp.MustCompile(`\.Files\.(?:Get|GetBytes|Lines|Glob)\s+` + stringLiteral.String())
	chartField   = regexp.MustCompile(`\.Chart\.(\w+)`)
	// setCall matches a call of set with a literal key. From set $top.Values.metrics "enabled", it captures $top, .metrics
	// and enabled. The first two may be empty.
	setCall    = regexp.MustCompile(`\bset\s+(\$\w*)?(?:(\.\w+)+|\.)?\s+"([^"]+)"`)
	helperTest = regexp.MustCompile(`\bif\s[^}]*\binclude\s`)
	// quotedAPI matches a string such as "example.com/v1" or "example.com/v1/Route".
	quotedAPI = regexp.MustCompile("[\"`]" + `([\w-]+\.[\w.-]+)(/v\d[\w/]*)` + "[\"`]")
	// negation matches what can make a condition true although the answer is no, as in {{ if empty $secret }}.
	negation = regexp.MustCompile(`(^|[\s(])(not|empty|eq|ne|lt|le|gt|ge|kindIs|typeIs|deepEqual|ternary)($|[\s)])|\.IsInstall\b`)
)

// reasonIn looks in a template's text for a question that only a cluster can answer. It returns a message about the first
// question that it finds, or "" if there is none.
func (q *questions) reasonIn(text string) string {
	if len(q.lookups) > 0 && lookupCall.MatchString(text) {
		return "part of the template depends on what lookup finds in the cluster; compare with helm template --dry-run=server"
	}
	if upgradeTest.MatchString(text) {
		return "part of the template differs between an install and an upgrade; compare with helm template --is-upgrade"
	}
	if reason := q.reasonStoredIn(text); reason != "" {
		return reason
	}
	if !strings.Contains(text, ".APIVersions") && !strings.Contains(text, ".Has ") {
		return ""
	}
	for _, found := range quotedAPI.FindAllStringSubmatch(text, -1) {
		if api := found[1] + found[2]; !q.served.Has(api) && !scheme.Scheme.IsGroupRegistered(found[1]) {
			return "part of the template is for clusters that serve " + api + "; compare with helm template --api-versions " + api
		}
	}
	return ""
}

// reasonStoredIn looks in a template's text for one of the fields in q.stored. It returns that field's message, or "" if the
// text names none of them.
func (q *questions) reasonStoredIn(text string) string {
	for _, field := range slices.Sorted(maps.Keys(q.stored)) {
		if strings.Contains(text, field) {
			return q.stored[field]
		}
	}
	return ""
}

// unanswered returns an entry for each template that has parts which depend on the cluster. The entry's Digest changes when
// one of those parts is edited.
func (q *questions) unanswered(templates map[string]templateFile) (parts []*diag.Unavailable) {
	q.stored, q.helpers = map[string]string{}, sync.OnceValue(func() map[string]string { return helpersIn(templates) })
	hasQuestion := func(text string) bool { return q.reasonIn(text) != "" }
	if !slices.ContainsFunc(templatesIn(q.values), hasQuestion) && !anyTemplate(templates, hasQuestion) {
		return nil
	}
	// A template may read a field that a later one sets, so the search is repeated until it finds no new field.
	for known := -1; known < len(q.stored); {
		known, parts = len(q.stored), nil
		for _, name := range slices.Sorted(maps.Keys(templates)) {
			s := &search{questions: q, templateFile: templates[name]}
			if s.run(name); s.reason != "" {
				part := diag.UnavailableAt(s.at(0), "%s", s.reason)
				part.Digest = s.digest()
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// anyTemplate reports whether a template, or a file that it reads, passes a test.
func anyTemplate(templates map[string]templateFile, passes func(text string) bool) bool {
	for _, source := range templates {
		text := string(source.data)
		if passes(text) || slices.ContainsFunc(filesIn(text, source.files), func(f *common.File) bool { return passes(string(f.Data)) }) {
			return true
		}
	}
	return false
}

// treesOf parses a template file. The result has the file's top-level text under the file's name, and each {{ define }}
// under its own name.
func treesOf(name, text string) map[string]*parse.Tree {
	trees, tree := map[string]*parse.Tree{}, parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	_, _ = tree.Parse(text, "", "", trees) // a text that cannot be parsed has no trees
	return trees
}

// helpersIn returns the text of each define, by its name. If several files define one name, their texts are joined.
func helpersIn(templates map[string]templateFile) map[string]string {
	helpers := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		for defined, tree := range treesOf(name, string(templates[name].data)) {
			if defined != name {
				helpers[defined] += tree.Root.String()
			}
		}
	}
	return helpers
}
