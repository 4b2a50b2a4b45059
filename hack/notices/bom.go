package main

import (
	"io"
	"maps"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
)

// writeBOM prints the bill of materials in CycloneDX 1.6. It has no time and no serial number, which would differ on each run.
func writeBOM(w io.Writer, p program) error {
	subject := componentOf(p.own)
	subject.Type, subject.Name = cdx.ComponentTypeApplication, p.name
	subject.Properties = &[]cdx.Property{{Name: "kascade:platform", Value: p.platform}}

	var components []cdx.Component
	graph := []cdx.Dependency{dependenciesOf(p.own)}
	for _, m := range p.dependencies {
		components, graph = append(components, componentOf(m)), append(graph, dependenciesOf(m))
	}
	bom := cdx.NewBOM()
	bom.Metadata, bom.Components, bom.Dependencies = &cdx.Metadata{Component: &subject}, &components, &graph
	return cdx.NewBOMEncoder(w, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(bom, cdx.SpecVersion1_6)
}

func componentOf(m *module) cdx.Component {
	return cdx.Component{BOMRef: packageURL(m), Type: cdx.ComponentTypeLibrary, Name: m.Path, Version: m.Version, PackageURL: packageURL(m)}
}

func dependenciesOf(m *module) cdx.Dependency {
	var refs []string
	for _, imported := range sorted(slices.Collect(maps.Keys(m.imports))) {
		refs = append(refs, packageURL(imported))
	}
	return cdx.Dependency{Ref: packageURL(m), Dependencies: &refs}
}

// packageURL returns a module's package URL (purl), by which vulnerability scanners look it up.
func packageURL(m *module) string {
	return "pkg:golang/" + m.Path + "@" + strings.ReplaceAll(m.Version, "+", "%2B")
}
