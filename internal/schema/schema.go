// Package schema makes JSON Schemas from config types, with the comments in their source as descriptions.
// Only tests use it, so the generator library stays out of the programs.
package schema

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/kascade/kascade/internal/chain"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/typedconfig"
)

// Generator makes schemas. The zero value is ready to use. It reads the types' source, so the working directory must be
// inside their module.
type Generator struct {
	comments comments
}

// Of returns the schema of a function's whole config.
func (g *Generator) Of(function *krm.Function) ([]byte, error) {
	config := object(
		property{"apiVersion", &jsonschema.Schema{Const: function.APIVersion()}},
		property{"kind", &jsonschema.Schema{Const: function.Kind()}},
		property{"metadata", &jsonschema.Schema{Type: "object"}},
		property{"spec", g.spec(function)},
	)
	config.Version, config.Title = jsonschema.Version, function.Kind()
	if summary := function.Summary(); summary != "" {
		config.Description = summary + "."
	}
	config.Required = []string{"apiVersion", "kind"}
	return g.encode(config)
}

// OfFile returns the schema of a file that is decoded into a struct of the same type as content.
func (g *Generator) OfFile(content any, apiVersion, kind, description string) ([]byte, error) {
	file := g.reflect(content, nil)
	file.Title, file.Description = kind, description
	file.Properties.Set("apiVersion", &jsonschema.Schema{Const: apiVersion})
	file.Properties.Set("kind", &jsonschema.Schema{Const: kind})
	return g.encode(file)
}

func (g *Generator) encode(schema *jsonschema.Schema) ([]byte, error) {
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), errors.Join(g.comments.err, err)
}

func (g *Generator) spec(function *krm.Function) *jsonschema.Schema {
	spec := g.reflect(krm.DefaultSpec(function), chain.Available(function))
	spec.Version, spec.Description = "", ""
	return spec
}

// reflect returns the schema of a value's type. If the type holds a pipeline, steps are the functions that it may name.
func (g *Generator) reflect(value any, steps krm.Catalog) *jsonschema.Schema {
	mapper := func(t reflect.Type) *jsonschema.Schema {
		if t == reflect.TypeFor[chain.Step]() {
			return g.oneOf(steps)
		}
		return special(t)
	}
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, Mapper: mapper, LookupComment: g.comments.lookup}
	return reflector.Reflect(value)
}

// special returns the schema of a type that is written in YAML differently from how Go declares it, such as a string
// with a fixed set of choices. It returns nil for any other type.
func special(t reflect.Type) *jsonschema.Schema {
	if t == reflect.TypeFor[manifest.Field]() || typedconfig.HasOwnJSON(t) {
		return &jsonschema.Schema{}
	}
	if choice, isChoice := reflect.Zero(t).Interface().(typedconfig.Choice); isChoice && t.Kind() == reflect.String {
		schema := &jsonschema.Schema{Type: "string"}
		for _, value := range choice.Choices() {
			schema.Enum = append(schema.Enum, value)
		}
		return schema
	}
	return nil
}

func (g *Generator) oneOf(functions krm.Catalog) *jsonschema.Schema {
	step := &jsonschema.Schema{}
	for _, function := range functions {
		option := object(property{"kind", &jsonschema.Schema{Const: function.Kind()}}, property{"spec", g.spec(function)})
		option.Required = []string{"kind"}
		step.OneOf = append(step.OneOf, option)
	}
	return step
}

type property struct {
	name   string
	schema *jsonschema.Schema
}

func object(properties ...property) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
	for _, p := range properties {
		schema.Properties.Set(p.name, p.schema)
	}
	return schema
}
