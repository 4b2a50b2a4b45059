package helm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"helm.sh/helm/v4/pkg/chart/common"
)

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

// digest returns a hash of what the parts in s.found depend on. It hashes the parts' own text, together with the helpers
// and tpl texts that they use. It then adds the values, files and fields of .Chart that any of that text names, and the
// arguments of lookup. It misses whatever is read by a computed name, or through .Values as a whole, as in toYaml .Values.
func (s *search) digest() string {
	text := withDefinitions(strings.Join(s.found, "\n"), helperCall, s.helpers())
	text += withDefinitions(strings.Join(s.textsForTpl(text), "\n"), helperCall, s.helpers())
	all := []any{text}
	for _, path := range valuesIn(withoutValuesAliases(text)) {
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

// valuesAlias matches a declaration such as $v := .Values, and captures the variable.
var valuesAlias = regexp.MustCompile(`(?m)(\$\w+)\s*:=\s*[$\w.]*\.Values(?:\s*-?\}\}|$)`)

// withoutValuesAliases replaces each $v with .Values, if the text has {{ $v := .Values }}.
func withoutValuesAliases(text string) string {
	for _, found := range valuesAlias.FindAllStringSubmatch(text, -1) {
		text = regexp.MustCompile(regexp.QuoteMeta(found[1])+`\b`).ReplaceAllLiteralString(text, ".Values")
	}
	return text
}

// unshownChartFields returns the values of the fields of .Chart that a text names. It leaves out a value that also appears
// in the rendered output, since a plan already shows an edit to such a value. For example, most charts put .Chart.Version
// in every object's labels. If the digest covered it, a plan would report an unknown change for each new version.
func (s *search) unshownChartFields(text string) (values []string) {
	for _, found := range chartField.FindAllStringSubmatch(text, -1) {
		field := reflect.ValueOf(*s.metadata).FieldByName(found[1])
		if !field.IsValid() {
			continue
		}
		encoded, _ := json.Marshal(field.Interface()) // the fields come from YAML
		value := strings.Trim(string(encoded), `"`)
		// A short value, such as 2, may be in the output by chance.
		if len(value) < len("1.0") || !slices.ContainsFunc(s.output, func(rendered string) bool { return strings.Contains(rendered, value) }) {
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
