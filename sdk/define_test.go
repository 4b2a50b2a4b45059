package sdk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kascade/kascade/sdk"
	"github.com/kascade/kascade/sdk/fntest"
)

type tier string

func (tier) Choices() []string { return []string{"gold", "silver"} }

// richSpec has a field of each sort.
type richSpec struct {
	sdk.Mutation
	// This ID has the same Go name as Mutation.ID. Both must be decoded, since their json names differ.
	ID         int32              `json:"teamID,omitempty"`
	Port       uint16             `json:"port,omitempty"`
	Share      float64            `json:"share,omitempty"`
	Tier       tier               `json:"tier,omitempty"`
	Memory     resource.Quantity  `json:"memory,omitzero"`
	Toleration *corev1.Toleration `json:"toleration,omitempty"`
}

// rich returns a function that stores the spec that it is given.
func rich(got *richSpec) *sdk.Function {
	return sdk.Define(sdk.Definition[richSpec]{
		Name: "probe", APIVersion: "fn.example.com/v1", Defaults: richSpec{Port: 80},
		Apply: func(spec *richSpec, _ *sdk.Run) { *got = *spec },
	})
}

func TestASpecIsTheSameFromYAMLAConfigMapAndGo(t *testing.T) {
	want := richSpec{
		Mutation: sdk.Mutation{ID: "a"}, ID: -7, Port: 80, Share: 0.5, Tier: "gold", Memory: resource.MustParse("1Gi"),
		Toleration: &corev1.Toleration{Key: "k", TolerationSeconds: new(int64(30))},
	}
	var got richSpec
	for _, config := range []string{
		configWith("{id: a, teamID: -7, share: 0.5, tier: gold, memory: 1Gi, toleration: {key: k, tolerationSeconds: 30}}"),
		"{apiVersion: v1, kind: ConfigMap, data: {id: a, teamID: '-7', share: '0.5', tier: gold, memory: 1Gi, " +
			"toleration.key: k, toleration.tolerationSeconds: '30'}}",
	} {
		got = richSpec{}
		settle(t, rich(&got), config, web)
		assert.Equal(t, want, got, config)
	}

	given := want
	got, given.Port = richSpec{}, 0
	step, err := sdk.New(rich(&got), given)
	require.NoError(t, err)
	_, err = step.Filter(nil)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	_, err = sdk.New(rich(&got), plainSpec{})
	assert.ErrorContains(t, err, "has the type sdk_test.richSpec")
}

func TestAWrongConfigIsRefused(t *testing.T) {
	for config, want := range map[string]string{
		configWith("{port: 70000}"):                          "spec.port: the number is out of range",
		configWith("{port: -1}"):                             "spec.port: the number is out of range",
		configWith("{teamID: 1.5}"):                          "spec.teamID: the value is not a whole number",
		configWith("{share: half}"):                          "spec.share: the value is not a number",
		configWith("{tier: gould}"):                          `did you mean "gold"`,
		configWith("{memory: lots}"):                         "spec.memory: the value is not a valid Quantity",
		configWith("{toleration: {kye: a}}"):                 "spec.toleration.kye: unknown field",
		"{apiVersion: fn.kascade.dev/v1alpha1, kind: Probe}": "use fn.example.com/v1",
	} {
		_, results := fntest.Apply(t, rich(new(richSpec)), config, web)
		assert.Contains(t, strings.Join(messages(results, sdk.Error), ""), want)
	}
}

// SchemaSpec is the config whose JSON Schema TestSchema checks. It has a required field with a fixed set of values, and an
// optional field whose type reads its own JSON.
type SchemaSpec struct {
	sdk.Scope
	// A field that is required.
	Tier tier `json:"tier"`
	// A type that reads its own JSON.
	Memory resource.Quantity `json:"memory,omitempty"`
}

func TestSchema(t *testing.T) {
	function := sdk.Define(sdk.Definition[SchemaSpec]{Name: "probe", APIVersion: "fn.example.com/v1", Apply: func(*SchemaSpec, *sdk.Run) {}})
	fntest.Schema(t, function, "testdata/schema.json")
}

func define[S sdk.Spec](name, apiVersion, prefix string) func() {
	return func() {
		sdk.Define(sdk.Definition[S]{Name: name, APIVersion: apiVersion, AnnotationPrefix: prefix, Apply: func(*S, *sdk.Run) {}})
	}
}

func TestAWrongDefinitionPanicsAndSaysWhy(t *testing.T) {
	type untagged struct {
		sdk.Mutation
		Size int
	}
	type untyped struct {
		sdk.Mutation
		Extra map[string]any `json:"extra"`
	}
	type clashing struct {
		sdk.Mutation
		Names []string `json:"kinds"`
	}
	type recursive struct {
		sdk.Mutation
		Inner []recursive `json:"inner"`
	}
	type indirect struct{ *sdk.Mutation }
	const v1 = "example.com/v1"
	for want, call := range map[string]func(){
		`"PoolPlacer" is not a function's name`: define[plainSpec]("PoolPlacer", v1, ""),
		`"a--b" is not a function's name`:       define[plainSpec]("a--b", v1, ""),
		"that of the skip annotation":           define[plainSpec]("skip", v1, ""),
		`"v1" is not an apiVersion`:             define[plainSpec]("a", "v1", ""),
		"is not an annotation prefix":           define[plainSpec]("a", v1, "example.com"),
		"the field Size of spec has no name":    define[untagged]("a", v1, ""),
		"spec.extra has the type interface":     define[untyped]("a", v1, ""),
		`have the name "kinds"`:                 define[clashing]("a", v1, ""),
		"spec.inner holds its own type":         define[recursive]("a", v1, ""),
		"spec embeds *":                         define[indirect]("a", v1, ""),
		"make it a struct":                      define[*plainSpec]("a", v1, ""),
		"has no Apply":                          func() { sdk.Define(sdk.Definition[plainSpec]{Name: "a", APIVersion: v1}) },
		"two functions have the kind Probe":     func() { sdk.Chain("a", v1, idle, stamper) },
		"sdk.Main: there is no function":        func() { sdk.Main() },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() { assert.Contains(t, recover(), want) }()
			call()
		})
	}
}

func TestAWholeNumberMayBeSpelledAsAFraction(t *testing.T) {
	var got richSpec
	settle(t, rich(&got), configWith("{teamID: 2.0, port: 1e3}"), web)
	assert.Equal(t, richSpec{ID: 2, Port: 1000}, got)

	var replicas int
	settle(t, each(func(_ *sdk.Run, o sdk.Object) { replicas = sdk.Decode[int](o.Get("spec", "replicas")) }), "",
		strings.Replace(web, "replicas: 2", "replicas: 2.0", 1))
	assert.Equal(t, 2, replicas)
}

func TestABlockKeepsTheDefaultsThatAConfigLeavesOut(t *testing.T) {
	type limits struct {
		Least int `json:"least,omitempty"`
		Most  int `json:"most,omitempty"`
	}
	type spec struct {
		sdk.Mutation
		Plain   limits  `json:"plain,omitzero"`
		Pointer *limits `json:"pointer,omitempty"`
	}
	var got spec
	defaults := spec{Plain: limits{1, 10}, Pointer: &limits{1, 10}}
	function := sdk.Define(sdk.Definition[spec]{
		Name: "probe", APIVersion: "fn.example.com/v1", Defaults: defaults,
		Apply: func(given *spec, _ *sdk.Run) { got = *given },
	})
	settle(t, function, configWith("{plain: {least: 2}, pointer: {least: 2}}"), web)
	assert.Equal(t, spec{Plain: limits{2, 10}, Pointer: &limits{2, 10}}, got)
	assert.Equal(t, &limits{1, 10}, defaults.Pointer, "the config changed the defaults")
}
