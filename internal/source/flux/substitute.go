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

// maxNesting bounds variables within the defaults of variables.
const maxNesting = 50

var errTooLarge = errors.New("the object passes the limit on the size of a document")

// substitution is one pass over the objects of a unit. It notes the variables that have no known value.
type substitution struct {
	*variables
	// These hold names of variables. SOPS hides the values of those in encrypted, a source that is not in Git may set those
	// in missing, and nothing sets those in unset.
	encrypted, missing, unset map[string]bool
}

func newSubstitution(v *variables) substitution {
	return substitution{v, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// substitute replaces the variables in objects, and reports those whose values are not known.
func (v *variables) substitute(tools deploy.Tools, objects []*manifest.Object) error {
	if v == nil || len(objects) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		// A Secret's key may be part of a value that was pasted wrongly, so it is not shown.
		if value := v.Values[name]; !variableName.MatchString(name) {
			if value.IsSecret {
				name = "a key of a Secret"
			}
			return diag.ErrorAt(v.at, "Flux refuses %s as the name of a variable; use only letters, digits and underscores", name)
		}
	}
	s := newSubstitution(v)
	for _, object := range objects {
		if err := s.rewrite(object); err != nil {
			return diag.ErrorAt(object.Root().Position(), "Flux cannot substitute the variables in %s: %v; write $${ for a literal ${, or set the annotation %s: disabled",
				object, err, substituteKey)
		}
	}
	s.report(tools)
	return nil
}

// rewrite substitutes in the object's YAML text, as Flux does. So a variable may give a number, or a whole list.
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
	// kascade's own parser goes first, as it has limits on aliases and depth. No parser's error is shown, since it may quote a Secret.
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
	return nil
}

// expand gives each ${...} to envsubst by itself, so that one with no known value can stay as it is.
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

// replacesAll matches ${NAME//old/new}. It is the one operator whose result can be as long as the product of the lengths of
// its values, which matters for the size limit.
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
	}
	switch {
	case len(secrets) > 0:
		return standIn(names[len(names)-1], append(secrets, expression, value)...), nil
	case !isKnown:
		return expression, nil
	}
	return value, nil
}

// note reports whether kascade knows what a variable gives in an expression. It records the name if the variable is
// encrypted, missing or unset, for [substitution.report].
func (s substitution) note(name, expression string) (isKnown bool) {
	if value, isSet := s.Values[name]; isSet {
		if value.Ciphertext != "" {
			s.encrypted[name] = true
		}
		return value.Ciphertext == "" || value.IsDeclared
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
	// The digest makes a plan report a new ciphertext, and only for the units that use it.
	var ciphertexts []string
	for _, name := range slices.Sorted(maps.Keys(s.encrypted)) {
		ciphertexts = append(ciphertexts, s.Values[name].Ciphertext)
	}
	omit(s.encrypted, "SOPS hides the value of %s (ciphertext %s); only the key would tell it", digest(ciphertexts...))
	omit(s.missing, "the value of %s is left to %s, which is not in Git; %s", strings.Join(s.Missing, " or "), variablesRemedy)
	omit(s.unset, "nothing sets %s, which Flux up to 2.8 makes empty and later versions refuse; set it, or write $${ for a literal ${")
}
