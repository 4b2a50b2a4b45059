package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture/scenario"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// notices runs the command on the module in testdata/app.txtar, after removing the files named in without.
func notices(t *testing.T, platform string, without ...string) (licences, bom string, err error) {
	t.Helper()
	scenario.Enter(t, "testdata/app.txtar")
	for _, name := range without {
		require.NoError(t, os.Remove(name))
	}
	if err := writeNotices(".", "./cmd/app", "v1.2.3", platform); err != nil {
		return "", "", err
	}
	return testfile.Read(t, "app.licenses.txt"), testfile.Read(t, "app.cdx.json"), nil
}

func TestLicencesAreThoseOfTheLinkedCode(t *testing.T) {
	licences, _, err := notices(t, "linux_amd64")
	require.NoError(t, err)

	assert.Contains(t, licences, "example.com/deep@v2.0.0+incompatible/COPYING\nexample.com/lib@v1.0.0/LICENSE\n")
	assert.Equal(t, 1, strings.Count(licences, "The shared text."))
	assert.Contains(t, licences, "example.com/lib@v1.0.0/third_party/LICENSE.txt\n")
	for _, text := range []string{"The notice.", "The fork's text.", "The Go Authors"} {
		assert.Contains(t, licences, text)
	}
	for _, text := range []string{"The unused text.", "The Windows text.", "package lib"} {
		assert.NotContains(t, licences, text)
	}
}

func TestEachPlatformHasItsOwnModules(t *testing.T) {
	licences, bom, err := notices(t, "windows_arm64")
	require.NoError(t, err)

	assert.Contains(t, licences, "The Windows text.")
	assert.Contains(t, bom, "pkg:golang/example.com/windows@v1.0.0")
}

func TestAModuleWithNoLicenceStopsTheRelease(t *testing.T) {
	_, _, err := notices(t, "linux_amd64", "deep/COPYING")

	require.ErrorContains(t, err, "example.com/deep@v2.0.0+incompatible has no licence file")
}

func TestTheBillOfMaterials(t *testing.T) {
	schema := cycloneDXSchema(t)
	_, text, err := notices(t, "linux_amd64")
	require.NoError(t, err)

	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err)
	require.NoError(t, schema.Validate(document))

	var bom cdx.BOM
	require.NoError(t, json.Unmarshal([]byte(text), &bom))
	const app, lib, deep = "pkg:golang/example.com/app@v1.2.3", "pkg:golang/example.com/lib@v1.0.0", "pkg:golang/example.com/deep@v2.0.0%2Bincompatible"
	require.Len(t, *bom.Components, 3)
	std := (*bom.Components)[2].PackageURL
	assert.Regexp(t, `^pkg:golang/stdlib@v1\.\d+`, std)
	assert.Equal(t, app, bom.Metadata.Component.PackageURL)
	assert.Equal(t, []cdx.Dependency{
		{Ref: app, Dependencies: &[]string{lib, std}},
		{Ref: deep},
		{Ref: lib, Dependencies: &[]string{deep}},
		{Ref: std},
	}, *bom.Dependencies)
}

// cycloneDXSchema returns the standard's own schema, of which the library has a copy.
func cycloneDXSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := runGo(nil, "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go")
	require.NoError(t, err)
	const base = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	for name, file := range map[string]string{"bom-1.6": "bom-1.6.schema.json", "spdx": "spdx.schema.json", "jsf-0.82": "jsf-0.82.schemax.json"} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(testfile.Read(t, strings.TrimSpace(string(dir)), "schema", file)))
		require.NoError(t, err)
		require.NoError(t, compiler.AddResource(base+name+".schema.json", document))
	}
	schema, err := compiler.Compile(base + "bom-1.6.schema.json")
	require.NoError(t, err)
	return schema
}

func TestAllThatKascadeLinksHasALicence(t *testing.T) {
	for _, platform := range []string{"linux_amd64", "darwin_arm64", "windows_amd64"} {
		dir := t.TempDir()
		require.NoError(t, writeNotices(dir, "../../cmd/kascade", "v1.2.3", platform))
		assert.Regexp(t, `(?m)^helm\.sh/helm/v4@\S+/LICENSE$`, testfile.Read(t, dir, "kascade.licenses.txt"))
	}
}
