package flux

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

const substituteKey = "kustomize.toolkit.fluxcd.io/substitute"

// maxNesting limits how deeply variables can nest, as in ${A:=${B:=c}}.
const maxNesting = 50

var errTooLarge = errors.New("the object passes the limit on the size of a document")

// substitution replaces the variables in the objects of one Kustomization. It records the variables that have no known
// value.
type substitution struct {
	*variables
	// inherited lists the placeholders that a parent Kustomization has left in this one's spec. See [placeholderKey].
	inherited []string
	// left holds the placeholders that have been left in the current object.
	left map[string]bool
	// hidden holds the variables whose values kascade cannot read, by name.
	hidden map[string]hidden
	// These sets hold names of variables. A variable is missing if a ConfigMap or Secret that is not in Git may set it. It
	// is unset if nothing sets it and it has no default.
	missing, unset map[string]bool
}

func newSubstitution(v *variables) substitution {
	return substitution{variables: v, left: map[string]bool{}, hidden: map[string]hidden{}, missing: map[string]bool{}, unset: map[string]bool{}}
}

// substitute replaces the variables in objects, and reports the variables whose values are not known.
func (v *variables) substitute(tools deploy.Tools, objects []*manifest.Object, inherited []string) error {
	if v == nil || len(objects) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		// The message does not show a Secret's key, because an invalid key may be part of a secret value that was pasted
		// wrongly.
		if value := v.Values[name]; !variableName.MatchString(name) {
			if value.IsSecret {
				name = "a key of a Secret"
			}
			return diag.ErrorAt(v.at, "Flux refuses %s as the name of a variable; use only letters, digits and underscores", name)
		}
	}
	s := newSubstitution(v)
	s.inherited = inherited
	for _, object := range objects {
		if err := s.rewrite(object); err != nil {
			return diag.ErrorAt(object.Root().Position(), "Flux cannot substitute the variables in %s: %v; write $${ for a literal ${, or set the annotation %s: disabled",
				object, err, substituteKey)
		}
	}
	s.report(tools)
	return nil
}

// rewrite substitutes in the object's YAML text, as Flux does. A variable can therefore expand to a number or a whole list.
func (s substitution) rewrite(object *manifest.Object) error {
	data := object.Node().JSON()
	if object.Label(substituteKey) == "disabled" || object.Annotation(substituteKey) == "disabled" || object.IsLocalConfig() ||
		!bytes.Contains(data, []byte("${")) && !bytes.Contains(data, []byte("$$")) {
		return nil
	}
	data, err := yaml.JSONToYAML(data)
	if err != nil {
		return errors.New("it cannot be written as YAML")
	}
	text, err := s.expand(string(data))
	if err != nil {
		return err
	}
	// kascade's own parser checks the text first, because it limits aliases and nesting. The parsers' errors are not shown,
	// since they may quote a Secret.
	invalid := errors.New("with their values it is not valid YAML")
	if _, err = new(manifest.Lenient).ParseDocuments("", []byte(text)); err != nil {
		return invalid
	}
	if data, err = yaml.YAMLToJSON([]byte(text)); err != nil {
		return invalid
	}
	root, err := manifest.ParseJSON(string(data))
	if err != nil {
		return invalid
	}
	object.Replace(root)
	markPlaceholders(object, slices.Sorted(maps.Keys(s.left)))
	clear(s.left)
	return nil
}

// expand passes each ${...} to envsubst separately, so that an expression with no known value can stay as it is written.
func (s substitution) expand(text string) (string, error) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if out.WriteString(before); !found {
			return out.String(), nil
		}
		if !strings.HasPrefix(after, "{") {
			out.WriteString("$")
			text = strings.TrimPrefix(after, "$")
			continue
		}
		expression, err := leadingExpression(text[len(before):])
		if err != nil {
			return "", err
		}
		value, err := s.evaluate(expression)
		if err != nil {
			return "", err
		}
		if out.WriteString(value); out.Len() > manifest.MaxDocumentBytes {
			return "", errTooLarge
		}
		text = text[len(before)+len(expression):]
	}
}

// leadingExpression returns the ${...} that a text starts with. Expressions can nest, so it tries each } in turn, until
// envsubst can parse the text up to there.
func leadingExpression(text string) (expression string, err error) {
	for range maxNesting {
		next, _, found := strings.Cut(text[len(expression):], "}")
		if !found {
			return "", cmp.Or(err, parse.ErrMissingClosingBrace)
		}
		if expression += next + "}"; strings.Count(expression, "${") > maxNesting {
			return "", cmp.Or(err, fmt.Errorf("they nest more than %d deep", maxNesting))
		}
		if _, err = parse.Parse(expression); err == nil {
			return expression, nil
		}
	}
	return "", err
}

// replacesAll matches ${NAME//old/new}. The size limit treats this operator specially, because its result can be as long as
// the length of NAME's value times the length of new.
var replacesAll = regexp.MustCompile(`\$\{[\pL\d_]+//`)

func (s substitution) evaluate(expression string) (string, error) {
	var names []string
	size, multiplies := len(expression), replacesAll.MatchString(expression)
	value, err := envsubst.Eval(expression, func(name string) (string, bool) {
		names = append(names, name)
		value := s.Values[name].Value
		if multiplies {
			size *= max(len(value), 1)
		}
		size += len(value)
		return value, size <= manifest.MaxDocumentBytes
	})
	if size > manifest.MaxDocumentBytes {
		return "", errTooLarge
	}
	if err != nil {
		return "", err
	}
	var secrets []string
	isKnown := true
	for _, name := range names {
		if isKnown = s.note(name, expression) && isKnown; s.Values[name].IsSecret {
			secrets = append(secrets, s.Values[name].Value)
		}
		for _, placeholder := range s.Values[name].Placeholders {
			s.left[placeholder] = true
		}
	}
	switch {
	case len(secrets) > 0:
		value = standIn(names[len(names)-1], append(secrets, expression, value)...)
		s.left[value] = true
	case !isKnown:
		value, s.left[expression] = expression, true
	}
	return value, nil
}

// note reports whether kascade knows the value that a variable has in an expression. If the variable is hidden, missing
// or unset, note records its name for [substitution.report].
func (s substitution) note(name, expression string) (isKnown bool) {
	value, isSet := s.Values[name]
	if !isSet {
		if slices.Contains(s.inherited, expression) {
			return false // The parent Kustomization reports this variable.
		}
		value.Hidden = s.Unlisted
	}
	if value.Hidden.Digest != "" {
		s.hidden[name] = value.Hidden
		return value.IsDeclared
	}
	if isSet {
		return true
	}
	_, lacksDefault := envsubst.Eval(expression, func(asked string) (string, bool) { return "", asked != name })
	switch {
	case len(s.Missing) > 0 && (lacksDefault != nil || !s.AllOptional):
		s.missing[name] = true
		return false
	case lacksDefault != nil:
		s.unset[name] = true
	}
	return true
}

func (s substitution) report(tools deploy.Tools) {
	omit := func(names map[string]bool, format string, args ...any) {
		if len(names) > 0 {
			listed := strings.Join(slices.Sorted(maps.Keys(names)), ", ")
			tools.Omit(diag.UnavailableAt(s.at, format, append([]any{listed}, args...)...).InPlace())
		}
	}
	// Each message has a digest of the hidden values that these objects use. A plan therefore reports an edit to such a
	// value, but only for the Kustomizations that use the variable.
	names, digests := map[string]map[string]bool{}, map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s.hidden)) {
		h := s.hidden[name]
		if names[h.Doubt] == nil {
			names[h.Doubt] = map[string]bool{}
		}
		names[h.Doubt][name], digests[h.Doubt] = true, append(digests[h.Doubt], h.Digest)
	}
	for _, doubt := range slices.Sorted(maps.Keys(names)) {
		if doubt == "" {
			omit(names[doubt], "SOPS hides the value of %s (ciphertext %s); only the key would tell it", digest(digests[doubt]...))
		} else {
			omit(names[doubt], "the value of %s (digest %s) is not known, as %s; %s", digest(digests[doubt]...), doubt, variablesRemedy)
		}
	}
	omit(s.missing, "the value of %s is left to %s, which is not in Git; %s", strings.Join(s.Missing, " or "), variablesRemedy)
	omit(s.unset, "nothing sets %s, which Flux up to 2.8 makes empty and later versions refuse; set it, or write $${ for a literal ${")
}
