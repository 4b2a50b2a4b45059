package helm

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/distinct"
	"github.com/kascade/kascade/internal/phrase"
)

// refusal is the error that a template raises itself, by calling required or fail.
type refusal struct {
	message   string
	isMissing bool
}

func (r *refusal) Error() string { return "refused" }

// refusalFuncs replace Helm's fail and required. With Helm's versions of those two functions, the error names only the
// outermost template, and not the helper that made the call.
func refusalFuncs() template.FuncMap {
	return template.FuncMap{
		"fail": func(message string) (string, error) { return "", &refusal{message: message} },
		"required": func(message string, value any) (any, error) {
			if text, isText := value.(string); value == nil || isText && text == "" {
				return value, &refusal{message: message, isMissing: true}
			}
			return value, nil
		},
	}
}

var (
	parseError = regexp.MustCompile(`(?s)^parse error at \((.+?):(\d+)(?::\d+)?\): (.*)`)
	// call matches one frame of a template's execution error, in both Go's format and Helm's.
	call = regexp.MustCompile(`(?m)(?:^|template: )([^:\n]+):(\d+):\d+:?\s+executing "[^"]*" at <(.*?)>:\s+`)
	// tplText matches the part of an error that quotes the argument of tpl. The argument usually comes from the values, and
	// may be secret.
	tplText = regexp.MustCompile(`(?:error during tpl function execution for|cannot parse template) "(?:[^"\\]|\\.)*": (?:template: gotpl:\d+: )?`)
	// quotesValue matches the errors of Go and Sprig that go on to print a value.
	quotesValue = regexp.MustCompile(`(?s)(range can't iterate over|can't use|if/with can't use|unable to cast|invalid value;|non-comparable types?) .*`)
)

// templateFault explains an error of Helm's engine. It points at the innermost call that is in a template file. Calls
// inside a string that was passed to tpl are skipped, because they have no file.
func (r *rendering) templateFault(root *chart.Chart, err error, values map[string]any) *diag.Diagnostic {
	if found := parseError.FindStringSubmatch(err.Error()); found != nil {
		if template, ok := r.templates[found[1]]; ok {
			line, _ := strconv.Atoi(found[2]) // the pattern allows only digits
			return template.fault(line, "the template's syntax is wrong (%s); correct it", phrase.OneLine(found[3]))
		}
	}
	var template templateFile
	line, expression, trace := 0, "", tplText.ReplaceAllString(err.Error(), "")
	cause := trace
	for _, at := range call.FindAllStringSubmatchIndex(trace, -1) {
		if cause = trace[at[1]:]; r.templates[trace[at[2]:at[3]]].text != nil {
			template, expression = r.templates[trace[at[2]:at[3]]], trace[at[6]:at[7]]
			line, _ = strconv.Atoi(trace[at[4]:at[5]]) // the pattern allows only digits
		}
	}
	if template.text == nil {
		return r.chartFault(root, "a template fails; run helm template to see why")
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return template.explainRefusal(refused, hideSecrets(refused.message, values), line, expression)
	}
	cause = hideSecrets(quotesValue.ReplaceAllString(cause, "$1 this value"), values)
	return template.fault(line, "the template fails at %s (%s); %s", phrase.OneLine(expression), cause, remedyFor(cause))
}

func remedyFor(cause string) string {
	switch {
	case strings.Contains(cause, "nil pointer evaluating"):
		return "set the map that holds this value, or test for it with `with`"
	case strings.Contains(cause, "no template"), strings.Contains(cause, "not defined"):
		return "define it, or add the chart that does to the dependencies"
	case strings.Contains(cause, "nested reference name"), strings.Contains(cause, "maximum template depth"):
		return "stop the template from including itself without end"
	}
	return "correct the template, or the value that it is given"
}

// explainRefusal reports a call of fail or required, and tells the user which values to change. It looks for references to
// .Values in the call, and then on the call's line. For fail, it lastly looks in an {{ if }} on the line above.
func (t templateFile) explainRefusal(refused *refusal, message string, line int, expression string) *diag.Diagnostic {
	lines := strings.Split(string(t.data), "\n")
	texts := []string{expression, lines[line-1]}
	if line > 1 && !refused.isMissing && opensCondition.MatchString(lines[line-2]) {
		texts = append(texts, lines[line-2])
	}
	var names []string
	for _, text := range texts {
		for _, path := range valuesIn(text) {
			names = append(names, strings.Join(slices.Concat(t.scope, path), "."))
		}
		if names = distinct.Union(names); len(names) > 0 {
			break
		}
	}
	switch {
	case len(names) == 0:
		return t.fault(line, "the chart refuses its values: %q; change them as it says", message)
	case refused.isMissing:
		return t.fault(line, "the chart requires a value: %q; set %s", message, strings.Join(names, " or "))
	}
	return t.fault(line, "the chart refuses its values: %q; change %s", message, strings.Join(names, " or "))
}

var (
	opensCondition = regexp.MustCompile(`\{\{-?\s*(else )?if\s`)
	// valueReference matches .Values.a.b and (.Values).a.b. It also matches index .Values "a-b" "c", which charts write for
	// a key with a dash.
	valueReference = regexp.MustCompile(`\.Values\)?((?:\.\w+)+)|\b(?:index|get|hasKey)\s+[$\w.]*\.Values((?:\s+` + stringLiteral.String() + `)+)`)
	stringLiteral  = regexp.MustCompile("[\"`]([^\"`]*)[\"`]")
)

// valuesIn returns the paths of the values that a part of a template names.
func valuesIn(text string) (paths [][]string) {
	for _, found := range valueReference.FindAllStringSubmatch(text, -1) {
		path := strings.Split(found[1], ".")[1:]
		for _, key := range stringLiteral.FindAllStringSubmatch(found[2], -1) {
			path = append(path, key[1])
		}
		paths = append(paths, path)
	}
	return paths
}
