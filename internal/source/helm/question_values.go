package helm

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
)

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

// textsForTpl returns the texts with actions among the values and files that a part of a template names. The part need not
// call tpl itself, since charts often leave that to a helper.
func (s *search) textsForTpl(part string) (texts []string) {
	for _, path := range valuesIn(withoutValuesAliases(part)) {
		value, _ := s.value(path)
		texts = append(texts, templatesIn(value)...)
	}
	for _, f := range filesIn(part, s.files) {
		texts = append(texts, templatesIn(string(f.Data))...)
	}
	return texts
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
