package helm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/gobwas/glob"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kascade/kascade/internal/diag"
)

// A template can ask the cluster three things: whether an object exists (lookup), whether a custom resource's API is
// served (.Capabilities.APIVersions), and whether the release is installed already (.Release.IsUpgrade). kascade has no
// cluster, so it answers no to each, unless [Release.APIVersions] lists the API. A branch that needs a yes is therefore
// never rendered, and an edit to it changes no object. This file finds those parts of the templates, so that a plan can
// report such an edit as unknown.

// questions records what a release's templates ask of the cluster.
type questions struct {
	served common.VersionSet
	values map[string]any
	// lookups has the arguments of each call of lookup.
	lookups map[string]bool
	// stored has the fields in which a template puts an answer with set, such as .metrics.enabled. Each field maps to the
	// message about its question.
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
	// setCall matches set .Values.metrics "enabled". It captures the map's variable and last field, if any, and the key.
	setCall    = regexp.MustCompile(`\bset\s+(\$\w*)?(?:(\.\w+)+|\.)?\s+"(\w+)"`)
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

// reasonStoredIn returns the message for a field in a text that holds an answer, or "" if there is none.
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

// templatesIn returns the strings in a value that have an action, and so may be meant for tpl.
func templatesIn(value any) []string {
	// Encoding fails if a template has put a map into itself. Walking such a value would never end.
	if encoded, err := json.Marshal(value); err != nil || !bytes.Contains(encoded, []byte("{{")) {
		return nil
	}
	var texts []string
	switch value := value.(type) {
	case string:
		texts = []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, templatesIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, templatesIn(value[key])...)
		}
	}
	return texts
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

// search collects the parts of one template that depend on an answer from the cluster.
type search struct {
	*questions
	templateFile
	reason string
	found  []string
	// declared maps each variable to the text that gives it its value. answers is the set of variables that depend on an
	// answer.
	declared map[string]string
	answers  map[string]bool
	// negated has the variables that may be true although the answer is no, such as $new in {{ $new := not $secret }}.
	negated map[string]bool
	// shadowed has an entry for each := in the blocks that are still open, the latest last.
	shadowed []declaration
}

// run searches the template, and the texts that it may pass to tpl.
func (s *search) run(name string) {
	for _, text := range append(s.textsForTpl(string(s.data)), string(s.data)) {
		if s.reasonIn(text) == "" && !helperTest.MatchString(text) {
			continue
		}
		trees := treesOf(name, text)
		for _, defined := range slices.Sorted(maps.Keys(trees)) {
			s.declared, s.answers, s.negated = map[string]string{}, map[string]bool{}, map[string]bool{}
			s.walk(trees[defined].Root, "")
		}
	}
}

// textsForTpl returns the texts with actions among the values and files that a part of a template names. The part need not
// call tpl itself, since charts often leave that to a helper.
func (s *search) textsForTpl(part string) (texts []string) {
	for _, path := range valuesIn(part) {
		value, _ := s.value(path)
		texts = append(texts, templatesIn(value)...)
	}
	for _, f := range filesIn(part, s.files) {
		texts = append(texts, templatesIn(string(f.Data))...)
	}
	return texts
}

// declaration is a variable's name, and what the [search] knew of that name before a := replaced it.
type declaration struct {
	name, earlier         string
	wasAnswer, wasNegated bool
}

// leaveBlock undoes each := of a block that ends, so that a name means the outer variable again. kept is the length that
// s.shadowed had when the block began.
func (s *search) leaveBlock(kept int) {
	for _, d := range slices.Backward(s.shadowed[kept:]) {
		s.declared[d.name], s.answers[d.name], s.negated[d.name] = d.earlier, d.wasAnswer, d.wasNegated
	}
	s.shadowed = s.shadowed[:kept]
}

// walk searches a list of nodes. around has the text of the enclosing if, with and range actions, which decide whether the
// list is reached and what . refers to.
func (s *search) walk(list *parse.ListNode, around string) {
	if list == nil {
		return
	}
	defer s.leaveBlock(len(s.shadowed))
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			if s.asks(node.Pipe, around) {
				s.add(around, node.String())
			}
		case *parse.TemplateNode:
			if node.Pipe != nil && s.asks(node.Pipe, around) {
				s.add(around, node.String())
			}
		case *parse.IfNode:
			s.branch(&node.BranchNode, around, s.condition(node.Pipe))
		case *parse.WithNode:
			s.branch(&node.BranchNode, around, node.Pipe.String())
		case *parse.RangeNode:
			s.branch(&node.BranchNode, around, node.Pipe.String())
		}
	}
}

// branch searches an if, with or range. around is the text of the enclosing actions. head is the text of this action's own
// condition, which is added to around for the first branch.
func (s *search) branch(node *parse.BranchNode, around, head string) {
	defer s.leaveBlock(len(s.shadowed)) // the action may declare variables itself, as in {{ range $port := ... }}
	switch {
	case s.isSwitchedOff(node.Pipe):
	case !s.asks(node.Pipe, around) && !s.testsHelperThatAsks(node):
		s.walk(node.List, around+" "+head)
		around += " unless " + s.condition(node.Pipe)
	case s.negates(node.Pipe.String()) || s.testsHelperThatAsks(node): // either branch may be the one that was not taken
		s.add(around, node.String())
		s.markAssigned(node)
		return
	default:
		s.add(around, node.Pipe.String()+" "+node.List.String())
		s.markAssigned(node)
	}
	s.walk(node.ElseList, around)
}

// testsHelperThatAsks reports whether an if tests the output of a helper that has a question, as in
// {{ if include "hasRoutes" . }}.
func (s *search) testsHelperThatAsks(node *parse.BranchNode) bool {
	if node.NodeType != parse.NodeIf || !helperCall.MatchString(node.Pipe.String()) {
		return false
	}
	reason := s.reasonIn(withDefinitions(node.Pipe.String(), helperCall, s.helpers()))
	s.reason = cmp.Or(s.reason, reason)
	return reason != ""
}

// condition returns the text of a condition. A value that is only tested for being true, as in {{ if not .Values.ingress }},
// is replaced by true or false. An edit to that value then changes the digest only if it changes the outcome of the test.
func (s *search) condition(node parse.Node) string {
	switch node := node.(type) {
	case *parse.PipeNode:
		arguments := node.Cmds[0].Args
		if len(node.Cmds) > 1 || len(arguments) > 1 && !slices.Contains([]string{"and", "or", "not"}, arguments[0].String()) {
			break
		}
		parts := make([]string, len(arguments))
		for i, argument := range arguments {
			parts[i] = s.condition(argument)
		}
		return "(" + strings.Join(parts, " ") + ")"
	case *parse.FieldNode, *parse.VariableNode:
		if paths := valuesIn(node.String()); len(paths) > 0 {
			isTrue, _ := s.truth(paths[0])
			return strconv.FormatBool(isTrue)
		}
	}
	return node.String()
}

// markAssigned is called for a branch that depends on an answer, and marks the variables assigned there as depending on the
// answer too. Such a variable may hold anything when the answer is no, so it is also marked as negated.
func (s *search) markAssigned(node *parse.BranchNode) {
	for _, found := range assignment.FindAllStringSubmatch(node.String(), -1) {
		s.answers[found[1]], s.negated[found[1]] = true, true
	}
}

// asks reports whether a pipeline depends on an answer, and records the variables that the pipeline declares or assigns.
// around is the text of the enclosing actions.
func (s *search) asks(pipe *parse.PipeNode, around string) bool {
	text := pipe.String()
	reason := s.reasonIn(text)
	// A variable that := declares is a new one, so what an earlier variable of that name held does not count.
	read := text
	if len(pipe.Decl) > 0 && !pipe.IsAssign {
		_, read, _ = strings.Cut(text, ":=")
	}
	asks := reason != "" || usesAny(read, s.answers)
	for _, variable := range pipe.Decl {
		name, definition := variable.Ident[0], text
		switch {
		case pipe.IsAssign:
			// The assignment may be in a branch that is not taken, so the variable may still hold its earlier value.
			definition = s.declared[name] + "\n" + around + " " + text
		case isUsedIn(pipe, name): // as in {{ $port := quote $port }}
			definition = s.declared[name] + "\n" + text
		}
		if !pipe.IsAssign {
			s.shadowed = append(s.shadowed, declaration{name, s.declared[name], s.answers[name], s.negated[name]})
		}
		s.declared[name], s.answers[name], s.negated[name] = definition, asks, asks && s.negates(read)
	}
	if s.reason == "" {
		s.reason = reason
	}
	return asks
}

// isUsedIn reports whether a pipeline reads a variable. The names to the left of := do not count.
func isUsedIn(pipe *parse.PipeNode, name string) bool {
	return slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool {
		return usesAny(command.String(), map[string]bool{name: true})
	})
}

// negates reports whether a pipeline may be true although the answer is no.
func (s *search) negates(pipeline string) bool {
	return negation.MatchString(pipeline) || usesAny(pipeline, s.negated) || s.reasonStoredIn(pipeline) != ""
}

func usesAny(pipeline string, variables map[string]bool) bool {
	return slices.ContainsFunc(variableName.FindAllString(pipeline, -1), func(name string) bool { return variables[name] })
}

// add records a part that depends on an answer. What the part stores with set depends on the answer too.
func (s *search) add(around, text string) {
	s.found = append(s.found, withDefinitions(around+"\n"+text, variableName, s.declared))
	for _, found := range setCall.FindAllStringSubmatch(text, -1) {
		// A map that dict has just made is reached only through its variable. Any template may read another map.
		if variable := found[1]; strings.Contains(s.declared[variable], ":= dict") {
			s.answers[variable], s.negated[variable] = true, true
		} else {
			s.stored[found[2]+"."+found[3]] = s.reason
		}
	}
}

// withDefinitions returns a text, followed by the definition of each name that it uses, directly or through other
// definitions. use matches the use of a name, and captures the name in its first group.
func withDefinitions(text string, use *regexp.Regexp, definitions map[string]string) string {
	texts, seen := []string{text}, map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for _, found := range use.FindAllStringSubmatch(texts[i], -1) {
			if name := found[1]; !seen[name] {
				seen[name], texts = true, append(texts, definitions[name])
			}
		}
	}
	return strings.Join(texts, "\n")
}

// isSwitchedOff reports whether the chart's values make a condition false, whatever the cluster answers. An example is
// {{ if and .Values.enabled (lookup ...) }} with enabled: false.
func (s *search) isSwitchedOff(condition parse.Node) bool {
	switch condition := condition.(type) {
	case *parse.PipeNode:
		arguments := condition.Cmds[0].Args
		isAnd := arguments[0].String() == "and"
		return len(condition.Cmds) == 1 && (isAnd || len(arguments) == 1) && slices.ContainsFunc(arguments, s.isSwitchedOff)
	case *parse.FieldNode, *parse.VariableNode:
		paths := valuesIn(condition.String())
		if len(paths) == 0 || s.reasonStoredIn(condition.String()) != "" {
			return false
		}
		isTrue, isSet := s.truth(paths[0])
		return isSet && !isTrue
	}
	return false
}

// truth reports whether a template takes the value at a path for true, and whether that value is set.
func (s *search) truth(path []string) (isTrue, isSet bool) {
	value, isSet := s.value(path)
	isTrue, _ = template.IsTrue(value)
	return isTrue, isSet
}

// value returns the value at a path in .Values. It also looks in the values of the parent charts, since a library chart's
// templates see the values of the chart that includes them.
func (s *search) value(path []string) (value any, isSet bool) {
	for depth := len(s.scope); depth >= 0 && !isSet; depth-- {
		value, isSet = s.values, true
		for _, key := range slices.Concat(s.scope[:depth], path) {
			if table, ok := value.(map[string]any); ok {
				value, isSet = table[key]
			} else {
				value, isSet = nil, false
			}
		}
	}
	return value, isSet
}

// digest returns a hash of the text that the search found and of the helpers and tpl texts that it uses. The hash also
// covers the values, files and fields of .Chart that those name, and the arguments of the calls of lookup.
func (s *search) digest() string {
	text := withDefinitions(strings.Join(s.found, "\n"), helperCall, s.helpers())
	text += withDefinitions(strings.Join(s.textsForTpl(text), "\n"), helperCall, s.helpers())
	all := []any{text}
	for _, path := range valuesIn(text) {
		value, _ := s.value(path)
		encoded, _ := json.Marshal(value) // it fails only if a template has put a map into itself
		all = append(all, string(encoded))
	}
	for _, f := range filesIn(text, s.files) {
		all = append(all, f.Name, f.Data)
	}
	all = append(all, s.unshownChartFields(text))
	if lookupCall.MatchString(text) {
		all = append(all, slices.Sorted(maps.Keys(s.lookups)))
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", all)))
}

// unshownChartFields returns the values of the fields of .Chart that a text names. It leaves out a value that some template
// has rendered, since a plan shows an edit to that one. Otherwise each new version of a chart would be unknown, merely
// because the version is in every object's labels.
func (s *search) unshownChartFields(text string) (values []string) {
	for _, found := range chartField.FindAllStringSubmatch(text, -1) {
		field := reflect.ValueOf(*s.metadata).FieldByName(found[1])
		if !field.IsValid() {
			continue
		}
		encoded, _ := json.Marshal(field.Interface()) // the fields come from YAML
		value := strings.Trim(string(encoded), `"`)
		if !slices.ContainsFunc(s.output, func(rendered string) bool { return strings.Contains(rendered, value) }) {
			values = append(values, value)
		}
	}
	return values
}

// filesIn returns the files that a part of a template reads by a literal name or pattern, as in .Files.Glob "rules/*".
func filesIn(text string, files []*common.File) (read []*common.File) {
	for _, use := range fileUse.FindAllStringSubmatch(text, -1) {
		pattern, invalid := glob.Compile(use[1], '/')
		for _, f := range files {
			if invalid != nil || f.Name == use[1] || pattern.Match(f.Name) { // in Helm, an invalid pattern matches every file
				read = append(read, f)
			}
		}
	}
	return read
}
