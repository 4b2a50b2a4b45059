package kpt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
)

func stepOf(t *testing.T, fields string) Function {
	t.Helper()
	objects := fixture.Parse(t, "{apiVersion: kpt.dev/v1, kind: Kptfile, pipeline: {mutators: [{"+fields+"}]}}")
	kptfile, err := Read(Name, objects)
	require.NoError(t, err)
	return kptfile.Mutators[0]
}

func TestSelectorsMatchAsKptsDo(t *testing.T) {
	pod := fixture.Parse(t, `{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {tier: 1, empty: ""}}}`)[0]
	for scope, want := range map[string]bool{
		"selectors: []":   true,
		"selectors: [{}]": true,
		"selectors: [{apiVersion: v1, kind: Pod, namespace: shop}]":    true,
		"selectors: [{kind: Pod, name: api}]":                          false,
		"selectors: [{kind: Service}, {name: web}]":                    true,
		"selectors: [{name: w*}]":                                      false,
		`selectors: [{labels: {tier: "1", empty: ""}}]`:                true,
		`selectors: [{labels: {absent: ""}}]`:                          false,
		"selectors: [{annotations: {config.kubernetes.io/path: a/b}}]": true,
		"exclude: [{}]": true,
		"selectors: [{kind: Pod}], exclude: [{name: web}]": false,
	} {
		assert.Equal(t, want, stepOf(t, "image: fn, "+scope).Selects(pod, "a/b"), scope)
	}
}

func TestATagReplacesTheImagesOwn(t *testing.T) {
	for image, want := range map[string]string{
		"fn":                   "fn:v2",
		"example.com/fn:v1":    "example.com/fn:v2",
		"localhost:5000/fn":    "localhost:5000/fn:v2",
		"localhost:5000/fn:v1": "localhost:5000/fn:v2",
	} {
		assert.Equal(t, want, stepOf(t, "tag: v2, image: '"+image+"'").Image)
	}
}

func TestExecIsSplitLikeShellWords(t *testing.T) {
	assert.Equal(t, []string{"sed", "s/a b/c/", "$HOME"}, stepOf(t, `exec: "sed 's/a b/c/' $HOME"`).Exec)
}

func TestWhatNewerKptWritesIsRead(t *testing.T) {
	for _, fields := range []string{
		"upstreamLock: {type: generic, generic: {storeID: packages, resourceID: shop, resourceVersion: '7'}}",
		"status: {renderStatus: {mutationSteps: [{image: fn, exitCode: 0, results: [{message: done}]}]}}",
		"info: {readinessGates: [{conditionType: Approved}]}, status: {conditions: [{type: Rendered, status: 'True'}]}",
		"pipeline: {mutators: [{image: '[2001:db8::1]:5000/fn:v1'}, {image: 'fn@sha512:" + strings.Repeat("a", 128) + "'}]}",
	} {
		_, err := Read(Name, fixture.Parse(t, "{apiVersion: kpt.dev/v1, kind: Kptfile, "+fields+"}"))
		assert.NoError(t, err, fields)
	}
}

func TestAnUnknownFieldOfAStepIsRefused(t *testing.T) {
	objects := fixture.Parse(t, "{apiVersion: kpt.dev/v1, kind: Kptfile, pipeline: {mutators: [{image: fn, when: 'false'}]}}")
	_, err := Read(Name, objects)
	assert.ErrorContains(t, err, "pipeline.mutators[0].when: unknown field")
}
