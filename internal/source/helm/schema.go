package helm

import (
	"bytes"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/phrase"
)

const (
	schemaFile = "values.schema.json"
	// schemaURL is the URL under which Helm compiles a chart's schema.
	schemaURL = "file:///" + schemaFile
)

// checkSchemas checks the values of a chart and its subcharts against their schemas. scope is the path of the chart's
// values within the release's values.
func (r *rendering) checkSchemas(c *chart.Chart, values map[string]any, scope []string) (faults []*diag.Diagnostic) {
	if len(c.Schema) > 0 {
		faults = r.checkSchema(r.textOf(c, schemaFile), values, scope)
	}
	for _, subchart := range c.Dependencies() {
		if own, ok := values[subchart.Name()].(map[string]any); ok {
			faults = append(faults, r.checkSchemas(subchart, own, append(slices.Clip(scope), subchart.Name()))...)
		}
	}
	return faults
}

func (r *rendering) checkSchema(source *text, values map[string]any, scope []string) (faults []*diag.Diagnostic) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source.data))
	if err != nil {
		return []*diag.Diagnostic{source.fault(0, "this is not JSON (%v); correct it", err)}
	}
	compiler, others := jsonschema.NewCompiler(), &otherSchemas{}
	compiler.UseLoader(others)
	_ = compiler.AddResource(schemaURL, document) // it fails only for a URL that is invalid or taken
	schema, err := compiler.Compile(schemaURL)
	switch {
	case err != nil && others.asked: // a $ref leads into a part of a schema that was not loaded
		return nil
	case err != nil:
		return []*diag.Diagnostic{source.fault(0, "this is not a valid schema (%s); correct it", phrase.OneLine(err.Error()))}
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(values))
	if !ok {
		return nil
	}
	for _, violation := range violations(invalid, others.asked) {
		path := slices.Concat(scope, violation.InstanceLocation)
		subject := "the values do"
		if len(path) > 0 {
			subject = "the value " + strings.Join(path, ".") + " does"
		}
		fault := source.fault(0, "%s not fit the chart's %s (%s); correct the value", subject, schemaFile, explain(violation.ErrorKind))
		if extra, ok := violation.ErrorKind.(*kind.AdditionalProperties); ok {
			path = append(path, extra.Properties[0])
		}
		if written := r.sources.find(path); len(path) > 0 && written.Object() != nil {
			fault.Position = written.Position()
		}
		faults = append(faults, fault)
	}
	slices.SortFunc(faults, func(a, b *diag.Diagnostic) int { return strings.Compare(a.Error(), b.Error()) })
	return faults
}

// otherSchemas answers every $ref to another file or host with a schema that allows anything.
type otherSchemas struct{ asked bool }

func (o *otherSchemas) Load(string) (any, error) {
	o.asked = true
	return true, nil
}

// violations returns the innermost errors of a failed validation. isPartial is set if a $ref was replaced by a schema that
// allows anything. The keywords oneOf and not can then fail wrongly, so their errors are left out.
func violations(err *jsonschema.ValidationError, isPartial bool) (found []*jsonschema.ValidationError) {
	switch err.ErrorKind.(type) {
	case *kind.OneOf, *kind.Not:
		if isPartial {
			return nil
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			found = append(found, violations(cause, isPartial)...)
		}
		return found
	}
	return []*jsonschema.ValidationError{err}
}

// explain describes a violation without quoting the value, which may be secret.
func explain(violation jsonschema.ErrorKind) string {
	switch violation := violation.(type) {
	case *kind.Pattern:
		return "it must match " + violation.Want
	case *kind.Format:
		return "it must have the format " + violation.Want
	case *kind.Minimum:
		return "it must be at least " + decimal(violation.Want)
	case *kind.Maximum:
		return "it must be at most " + decimal(violation.Want)
	case *kind.ExclusiveMinimum:
		return "it must be more than " + decimal(violation.Want)
	case *kind.ExclusiveMaximum:
		return "it must be less than " + decimal(violation.Want)
	case *kind.MultipleOf:
		return "it must be a multiple of " + decimal(violation.Want)
	case *kind.AnyOf, *kind.OneOf:
		return "it must have one of the forms that the schema lists"
	case *kind.AdditionalProperties:
		slices.Sort(violation.Properties)
	}
	return violation.LocalizedString(message.NewPrinter(language.English))
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec() // a number from JSON has a finite number of digits
	return number.FloatString(digits)
}
