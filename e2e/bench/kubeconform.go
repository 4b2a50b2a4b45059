package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kascade/kascade/e2e/internal/tools"
)

func againstKubeconform(b bench) ([]comparison, error) {
	fleet, errFleet := b.fleet(100)
	kubeconform, errTool := tools.Kubeconform.Find()
	schemas, err := b.once("schemas", writeSchemas)
	peer := job{
		label: "`kubeconform -strict`, with local schemas",
		args: []string{
			kubeconform, "-strict", "-ignore-missing-schemas", "-schema-location", filepath.Join(schemas, "{{.ResourceKind}}{{.KindSuffix}}.json"), fleet,
		},
	}
	return []comparison{{b.lint(fleet), peer, 1, 1 << 30}}, errors.Join(errFleet, errTool, err)
}

// definition is as much of a schema in Kubernetes' OpenAPI document as kubeconform needs.
type definition struct {
	Ref                  string                 `json:"$ref"`
	Type                 string                 `json:"type"`
	Required             []string               `json:"required"`
	Properties           map[string]*definition `json:"properties"`
	Items                *definition            `json:"items"`
	AdditionalProperties *definition            `json:"additionalProperties"`
	Kinds                []struct {
		Group, Version, Kind string
	} `json:"x-kubernetes-group-version-kind"`
}

// strictSchema is a JSON Schema with no references, which refuses unknown fields.
type strictSchema struct {
	Type       []string                 `json:"type,omitempty"`
	Required   []string                 `json:"required,omitempty"`
	Properties map[string]*strictSchema `json:"properties,omitempty"`
	Items      *strictSchema            `json:"items,omitempty"`
	// AdditionalProperties is false, or a schema.
	AdditionalProperties json.RawMessage `json:"additionalProperties,omitempty"`
}

// writeSchemas writes a file for each built-in kind, from the OpenAPI document of the Kubernetes that kascade is built with.
func writeSchemas(dir string) error {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/kubernetes")
	list.Dir = ".."
	module, err := list.Output()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "api", "openapi-spec", "swagger.json"))
	if err != nil {
		return err
	}
	var document struct{ Definitions map[string]*definition }
	errs := json.Unmarshal(text, &document)
	for _, d := range document.Definitions {
		for _, kind := range d.Kinds {
			group, _, _ := strings.Cut(kind.Group, ".")
			name := strings.ReplaceAll(strings.ToLower(kind.Kind)+"-"+group+"-"+kind.Version, "--", "-")
			schema, err := json.Marshal(strict(d, document.Definitions))
			errs = errors.Join(errs, err, writeFile(filepath.Join(dir, name+".json"), schema))
		}
	}
	return errs
}

// strict converts an OpenAPI definition to a strictSchema, and inlines its references. within names the
// definitions that are being inlined, so that a cycle can be stopped.
func strict(d *definition, all map[string]*definition, within ...string) *strictSchema {
	switch name := strings.TrimPrefix(d.Ref, "#/definitions/"); {
	case slices.Contains(within, name): // The type contains itself.
		return &strictSchema{}
	case strings.HasSuffix(name, ".IntOrString"), strings.HasSuffix(name, ".Quantity"):
		return &strictSchema{Type: []string{"string", "number", "null"}}
	case name != "":
		return strict(all[name], all, append(slices.Clip(within), name)...)
	}
	s := &strictSchema{Required: d.Required, Properties: map[string]*strictSchema{}}
	if d.Type != "" {
		s.Type = []string{d.Type, "null"}
	}
	for key, property := range d.Properties {
		s.Properties[key], s.AdditionalProperties = strict(property, all, within...), json.RawMessage("false")
	}
	if d.Items != nil {
		s.Items = strict(d.Items, all, within...)
	}
	if d.AdditionalProperties != nil {
		s.AdditionalProperties, _ = json.Marshal(strict(d.AdditionalProperties, all, within...)) // A strictSchema always encodes.
	}
	return s
}
