package sdk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	annotationpropagator "github.com/kascade/kascade/functions/annotation-propagator"
	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	machinetemplatehasher "github.com/kascade/kascade/functions/machine-template-hasher"
	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/sdk"
	"github.com/kascade/kascade/sdk/fntest"
)

type plainSpec struct{ sdk.Mutation }

// each returns a function that calls edit for each target. All such functions have the same name, so a later one undoes
// the work of an earlier one.
func each(edit func(*sdk.Run, sdk.Object)) *sdk.Function {
	return sdk.Define(sdk.Definition[plainSpec]{
		Name: "probe", APIVersion: "fn.example.com/v1", AnnotationPrefix: "example.com/",
		Apply: func(_ *plainSpec, run *sdk.Run) {
			for _, object := range run.Targets() {
				edit(run, object)
			}
		},
	})
}

var (
	idle    = each(func(*sdk.Run, sdk.Object) {})
	stamper = each(func(run *sdk.Run, o sdk.Object) { run.Set(sdk.FromConfig, o.Labels().Get("stamp"), sdk.String("yes")) })
)

func configWith(spec string) string {
	return "{apiVersion: fn.example.com/v1, kind: Probe, spec: " + spec + "}"
}

// settle runs a function, which must not fail, and which must change nothing when it runs again.
func settle(t *testing.T, function *sdk.Function, config, input string) string {
	t.Helper()
	output := fixture.Output(t, function, config, input)
	require.Equal(t, output, fixture.Output(t, function, config, output), "the second run")
	return output
}

func messages(results []sdk.Result, severity sdk.Severity) (texts []string) {
	for _, result := range results {
		if result.Severity == severity {
			texts = append(texts, result.String())
		}
	}
	return texts
}

const web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 2 # for now
  paused: false
  strategy:
    rollingUpdate:
      maxSurge: 1
  template:
    spec:
      containers:
        - name: app
      tolerations:
        - key: first
`

func TestUndoBringsBackTheTypeOfAValue(t *testing.T) {
	output := settle(t, each(func(run *sdk.Run, o sdk.Object) {
		replicas := o.Get("spec", "replicas")
		run.Set(sdk.FromConfig, replicas, sdk.Int(3*sdk.Decode[int](replicas)))
		run.Set(sdk.FromConfig, o.Get("spec", "paused"), sdk.Bool(true))
		run.Set(sdk.FromConfig, o.Get("spec", "strategy", "rollingUpdate", "maxSurge"), sdk.String("25%"))
	}), "", web)
	assert.Contains(t, output, "replicas: 6 # for now\n  paused: true\n")
	assert.Equal(t, web, settle(t, idle, "", output))
}

func TestAFunctionDoesNotSeeItsOwnWork(t *testing.T) {
	output := settle(t, each(func(run *sdk.Run, o sdk.Object) {
		pod := o.PodTemplates()[0].Spec
		if context := pod.Get("securityContext"); !context.Exists() {
			run.Set(sdk.FromConfig, context.Get("runAsNonRoot"), sdk.Bool(true))
		}
		for container := range pod.Get("containers").Items() {
			run.Append(sdk.FromConfig, pod.Get("containers"), sdk.Encode(map[string]string{"name": container.Get("name").Text() + "-proxy"}))
		}
		for key := range o.Annotations().Entries() {
			run.Errorf(o.Get(), "sees %s", key)
		}
	}), "", web)
	assert.Contains(t, output, "        - name: app\n        - name: app-proxy\n      tol")
	assert.Contains(t, output, "runAsNonRoot: true")
	assert.Equal(t, web, settle(t, idle, "", output))
}

func TestAnEditReachesAnItemThatFollowsAnAddedOne(t *testing.T) {
	tolerate := func(add bool) *sdk.Function {
		return each(func(run *sdk.Run, o sdk.Object) {
			list := o.PodTemplates()[0].Spec.Get("tolerations")
			if add {
				run.Append(sdk.FromConfig, list, sdk.Encode(map[string]string{"key": "added"}))
			}
			for item := range list.Items() {
				run.Set(sdk.FromConfig, item.Get("value"), item.Get("key").Value())
			}
		})
	}
	const later = "        - key: later\n"
	output := settle(t, tolerate(true), "", settle(t, tolerate(true), "", web)+later)
	assert.Contains(t, output, "        - key: added\n"+later+"          value: later\n")
	assert.Equal(t, web+later, settle(t, idle, "", output))
	assert.Equal(t, web+later, settle(t, idle, "", settle(t, tolerate(false), "", output)))
}

func TestAppendLeavesAPersonsItemOfTheSameName(t *testing.T) {
	type item = map[string]string
	inject := each(func(run *sdk.Run, o sdk.Object) {
		for container := range o.PodTemplates()[0].Spec.Get("containers").Items() {
			run.Append(sdk.FromConfig, container.Get("env"), sdk.Encode(item{"name": "TIER", "value": "gold"}))
			run.Append(sdk.FromConfig, container.Get("volumeMounts"), sdk.Encode(item{"name": "data", "mountPath": "/b"}))
		}
	})
	with := func(field string) string {
		return strings.Replace(web, "- name: app\n", "- name: app\n          "+field+"\n", 1)
	}
	for name, c := range map[string]struct {
		input, added string
		count        int
		warning      string
	}{
		"another value":       {with("env: [{name: TIER, value: tin}]"), "value: gold", 0, "env[0]: stays, although the step's config asks for another item with this name"},
		"the same value":      {with("env: [{name: TIER, value: gold}]"), "value: gold", 1, ""},
		"an edited item":      {strings.Replace(settle(t, inject, "", web), "value: gold", "value: tin", 1), "value: gold", 0, "env[0]: stays"},
		"one path":            {with("volumeMounts: [{name: logs, mountPath: /b}]"), "name: data", 0, "with this mountPath"},
		"one name, two paths": {with("volumeMounts: [{name: data, mountPath: /a}]"), "name: data", 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			output, results := fntest.Apply(t, inject, "", c.input)
			assert.Equal(t, c.count, strings.Count(output, c.added), output)
			if warnings := strings.Join(messages(results, sdk.Warning), "\n"); c.warning == "" {
				assert.Empty(t, warnings)
			} else {
				assert.Contains(t, warnings, c.warning)
			}
		})
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	everything := sdk.Define(sdk.Definition[plainSpec]{
		Name: "probe", APIVersion: "fn.example.com/v1", AnnotationPrefix: "example.com/",
		Apply: func(_ *plainSpec, run *sdk.Run) {
			for _, o := range run.Objects() {
				run.Set(sdk.FromConfig, o.Labels().Get("stamp"), sdk.String("yes"))
			}
		},
	})
	for input, isEdited := range map[string]bool{
		"{apiVersion: v1, kind: Service, metadata: {name: excluded}}":                                                    false,
		"{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {example.com/skip: probe}}}":                   false,
		"{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {kascade.dev/skip: probe}}}":                   true,
		"{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {config.kubernetes.io/local-config: 'true'}}}": false,
		"{apiVersion: v1, kind: Secret, metadata: {name: a}, sops: {mac: x, version: 3.9.0}}":                            false,
		"{apiVersion: v1, kind: Secret, metadata: {name: a}}":                                                            true,
		"{apiVersion: fn.example.com/v1, kind: Probe, metadata: {name: a}}":                                              false,
		"{apiVersion: fn.example.com/v1, kind: Team, metadata: {name: a}}":                                               true,
	} {
		output := settle(t, everything, configWith("{exclude: [{name: excluded}]}"), input)
		assert.Equal(t, isEdited, output != input, input)
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: hunter2}}"
	for want, edit := range map[string]func(*sdk.Run, sdk.Object){
		"would show Secret data": func(r *sdk.Run, o sdk.Object) {
			r.Set(sdk.FromConfig, o.Get("stringData", "copy"), o.Get("stringData", "password").Value())
		},
		"cannot be replaced as a whole": func(r *sdk.Run, o sdk.Object) { r.Set(sdk.FromConfig, o.Annotations(), sdk.Encode(struct{}{})) },
		"is encrypted": func(r *sdk.Run, o sdk.Object) {
			r.Set(sdk.FromConfig, o.Labels().Get("a"), sdk.String("ENC[AES256_GCM,data:x]"))
		},
		"cannot be encoded":         func(r *sdk.Run, o sdk.Object) { r.Set(sdk.FromConfig, o.Labels().Get("a"), sdk.Encode(func() {})) },
		"the zero Field":            func(r *sdk.Run, _ sdk.Object) { r.Set(sdk.FromConfig, sdk.Field{}, sdk.Int(1)) },
		"does not fit the type int": func(_ *sdk.Run, o sdk.Object) { sdk.Decode[int](o.Get("stringData", "password")) },
		"is a string, where a map is": func(r *sdk.Run, o sdk.Object) {
			r.Append(sdk.FromConfig, o.Get("metadata").Get("name").Get("x"), sdk.Int(1))
		},
	} {
		_, results := fntest.Apply(t, each(edit), "", secret)
		if errors := messages(results, sdk.Error); assert.Len(t, errors, 1, want) {
			assert.Contains(t, errors[0], want)
			assert.NotContains(t, errors[0], "hunter2")
		}
	}
}

func TestAMalformedFieldIsOneErrorAtItsLine(t *testing.T) {
	reader := each(func(_ *sdk.Run, o sdk.Object) { o.Labels().Get("a") })
	for _, function := range []*sdk.Function{reader, stamper} {
		_, results := fntest.Apply(t, function, "", strings.Replace(web, "  namespace: shop", "  labels: [a]", 1))
		if errors := messages(results, sdk.Error); assert.Len(t, errors, 1) {
			assert.Contains(t, errors[0], "input.yaml:5: Deployment web: metadata.labels: is a list")
		}
	}
}

func TestAValidatorCannotEdit(t *testing.T) {
	type spec struct{ sdk.Scope }
	_, results := fntest.Apply(t, sdk.Define(sdk.Definition[spec]{
		Name: "probe", APIVersion: "fn.example.com/v1",
		Apply: func(_ *spec, run *sdk.Run) {
			run.Set(sdk.FromConfig, run.Targets()[0].Labels().Get("a"), sdk.String("b"))
		},
	}), "", web)
	assert.Contains(t, strings.Join(messages(results, sdk.Error), ""), "must embed sdk.Mutation")
}

func TestAValueStaysWhileItsParentIsOutOfTheInput(t *testing.T) {
	const shop = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: blue}}}\n"
	inherit := each(func(run *sdk.Run, o sdk.Object) {
		if parent, found := run.Find(sdk.GroupKind{Kind: "Namespace"}, "", o.Namespace()); found {
			run.Set(parent, o.Labels().Get("team"), parent.Labels().Get("team").Value())
		}
	})
	child := strings.TrimSuffix(settle(t, inherit, "", web+shop), shop)
	require.Contains(t, child, "team: blue")
	assert.Equal(t, child, settle(t, inherit, "", child))
	assert.Equal(t, web, settle(t, inherit, configWith("{pruneOrphans: true}"), child))

	unplaced := strings.Replace(child, "  namespace: shop\n", "", 1) + shop
	assert.Equal(t, unplaced, settle(t, inherit, "", unplaced), "with no namespace, the parent may still reach it")
}

func TestAParentIsStillFoundOnceItIsHashed(t *testing.T) {
	const template = "---\n{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, " +
		"metadata: {name: workers, namespace: shop, labels: {team: blue}}, spec: {template: {}}}\n"
	inherit := each(func(run *sdk.Run, o sdk.Object) {
		kind := sdk.GroupKind{Group: "infrastructure.cluster.x-k8s.io", Kind: "DockerMachineTemplate"}
		if parent, found := run.Find(kind, "shop", "workers"); found {
			run.Set(parent, o.Labels().Get("team"), parent.Labels().Get("team").Value())
		}
	})
	objects := fixture.Parse(t, settle(t, sdk.Chain("platform", "fn.example.com/v1", inherit, machinetemplatehasher.Function()), "", web+template))
	assert.Equal(t, "blue", objects[0].Label("team"))
	assert.NotEqual(t, "workers", objects[1].Name())
}

func TestPodTemplates(t *testing.T) {
	for input, want := range map[string][]sdk.OnEdit{
		web: {sdk.Restart},
		"{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {}}":                                              {sdk.Reject},
		"{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {}}}":                            {sdk.Reject},
		"{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {template: {}}}}}": {sdk.NextPod},
		"{apiVersion: example.com/v1, kind: App, metadata: {name: a}, spec: {pods: {}}}":                          {sdk.Restart},
		"{apiVersion: v1, kind: Service, metadata: {name: a}}":                                                    nil,
	} {
		var got []sdk.OnEdit
		fntest.Apply(t, each(func(_ *sdk.Run, o sdk.Object) {
			for _, template := range o.PodTemplates() {
				got = append(got, template.OnEdit)
			}
		}), configWith(appKind), input)
		assert.Equal(t, want, got, input)
	}
}

// appKind describes a kind whose pods have metadata and no spec.
const appKind = "{kinds: [{group: example.com, kind: App, templates: [{path: spec, metadata: pods}]}]}"

func TestAnEditToAPartThatATemplateLacksWarns(t *testing.T) {
	const app = "{apiVersion: example.com/v1, kind: App, metadata: {name: a}, spec: {}}"
	output, results := fntest.Apply(t, each(func(run *sdk.Run, o sdk.Object) {
		field := o.PodTemplates()[0].Spec.Get("a", "b")
		run.Set(sdk.FromConfig, field, sdk.String(field.Text()))
	}), configWith(appKind), app)
	assert.Equal(t, app, output)
	assert.Contains(t, strings.Join(messages(results, sdk.Warning), ""), "App a: a value is left out")
}

func TestMatchesGoesByThePersonsLabels(t *testing.T) {
	output := settle(t, each(func(run *sdk.Run, o sdk.Object) {
		if o.Matches(sdk.Selector{Name: "w*", Namespace: "shop"}) && !o.Matches(sdk.Selector{Labels: map[string]string{"a": "b"}}) {
			run.Set(sdk.FromConfig, o.Labels().Get("a"), sdk.String("b"))
		}
	}), "", web)
	assert.Contains(t, output, "a: b")
}

func TestAChainWithOneOfOursUndoesBoth(t *testing.T) {
	chain := sdk.Chain("platform", "fn.example.com/v1", labelpropagator.Function(), stamper)
	const steps = "{apiVersion: fn.example.com/v1, kind: Platform, spec: {steps: [{kind: LabelPropagator, spec: {labels: {stamp: ours}}}, {kind: Probe}]}}"
	output := settle(t, chain, steps, web)
	assert.Contains(t, output, "kascade.dev/label-propagator: ")
	assert.Contains(t, output, "example.com/probe: ")
	assert.Regexp(t, `stamp: ['"]yes['"]`, output)
	assert.Equal(t, web, settle(t, sdk.Chain("platform", "fn.example.com/v1", idle, labelpropagator.Function()), "", output))
}

func TestOurFunctionsDoNotCopyAnothersRecord(t *testing.T) {
	shop := settle(t, stamper, "", "{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {example.com/team: blue}}}\n")
	const config = "{apiVersion: fn.kascade.dev/v1alpha1, kind: AnnotationPropagator, spec: {from: {kind: Namespace}, keys: ['example.com/*']}}"
	child, _, _ := strings.Cut(settle(t, annotationpropagator.Function(), config, web+"---\n"+shop), "---")
	assert.Contains(t, child, "example.com/team: blue")
	assert.NotContains(t, child, "example.com/probe")
}

func TestASecretInsideAnotherObjectGetsIntoNoRecord(t *testing.T) {
	const template = "{apiVersion: example.com/v1, kind: Template, metadata: {name: a}, object: {kind: Secret, data: {a: hunter2}}}"
	for name, edit := range map[string]func(*sdk.Run, sdk.Object){
		"copied":   func(r *sdk.Run, o sdk.Object) { r.Set(sdk.FromConfig, o.Get("copy"), o.Get("object").Value()) },
		"appended": func(r *sdk.Run, o sdk.Object) { r.Append(sdk.FromConfig, o.Get("objects"), o.Get("object").Value()) },
		"replaced": func(r *sdk.Run, o sdk.Object) { r.Set(sdk.FromConfig, o.Get("object"), sdk.Int(1)) },
	} {
		_, results := fntest.Apply(t, each(edit), "", template)
		if assert.Len(t, results, 1, name) {
			assert.Equal(t, sdk.Error, results[0].Severity, name)
			assert.Contains(t, results[0].String(), "would show Secret data", name)
		}
	}
}

func TestAnItemCanBeAddedBesideASecret(t *testing.T) {
	const template = "{apiVersion: example.com/v1, kind: Template, metadata: {name: a}, objects: [{kind: Secret, data: {a: hunter2}}]}"
	output := settle(t, each(func(r *sdk.Run, o sdk.Object) { r.Append(sdk.FromConfig, o.Get("objects"), sdk.Int(7)) }), "", template)
	assert.Contains(t, output, "hunter2}}, 7]")
}

func TestStepsThatDifferInAnEmbeddedFieldClash(t *testing.T) {
	type common struct {
		Key string `json:"key"`
	}
	type spec struct {
		sdk.Mutation
		common
	}
	chain := sdk.Chain("platform", "fn.example.com/v1", sdk.Define(sdk.Definition[spec]{
		Name: "probe", APIVersion: "fn.example.com/v1",
		Apply: func(s *spec, run *sdk.Run) {
			run.Set(sdk.FromConfig, run.Targets()[0].Labels().Get(s.Key), sdk.String("x"))
		},
	}))
	for second, clashes := range map[string]bool{"{key: b}": true, "{key: a, select: [{name: web}]}": false} {
		_, results := fntest.Apply(t, chain,
			"{apiVersion: fn.example.com/v1, kind: Platform, spec: {steps: [{kind: Probe, spec: {key: a}}, {kind: Probe, spec: "+second+"}]}}", web)
		assert.Equal(t, clashes, strings.Contains(strings.Join(messages(results, sdk.Error), ""), "undo each other's work"), second)
	}
}

func TestALabelThatKustomizeMayHaveRespelledIsNotCopied(t *testing.T) {
	const input = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {team: 272}}}"
	for name, read := range map[string]func(sdk.Field) sdk.Value{
		"Text":  func(f sdk.Field) sdk.Value { return sdk.String(f.Text()) },
		"Value": sdk.Field.Value,
	} {
		t.Run(name, func(t *testing.T) {
			fixture.RequireRespellingRefused(t, each(func(run *sdk.Run, o sdk.Object) {
				run.Set(sdk.FromConfig, o.Labels().Get("copy"), read(o.Labels().Get("team")))
			}), input)
		})
	}
}
