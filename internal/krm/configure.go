package krm

import (
	"reflect"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/namecheck"
	"github.com/kascade/kascade/internal/typedconfig"
)

// Configure reads a function's config, and returns a step. The config is an object of the function's own kind, a
// ConfigMap, or nil for the defaults. The error is a [*ConfigError] with every problem.
func Configure(f *Function, config *manifest.Object) (*Step, error) {
	problems := &Problems{error: &ConfigError{}, function: f.Name()}
	if config != nil {
		problems.spec = problems.findSpec(f, config)
	}
	step := problems.configure(f)
	if err := problems.err(); err != nil {
		return nil, err
	}
	return step, nil
}

// New returns a step for a spec that was written in Go. The spec is encoded and then read like one in YAML, so it
// gets the same defaults and checks, and the step shares no memory with it. The error is a [*ConfigError].
func New(f *Function, spec Config) (*Step, error) { return Configure(f, configOf(f, spec)) }

// SpecOf returns a step's spec as it would stand in a config.
func SpecOf(step *Step) manifest.Field { return configOf(step.Function, step.spec).Get("spec") }

func configOf(f *Function, spec Config) *manifest.Object {
	root := manifest.NewMap(text("apiVersion", f.APIVersion()), text("kind", f.Kind()),
		manifest.Entry{Key: "metadata", Value: manifest.NewMap(text("name", "config"))},
		manifest.Entry{Key: "spec", Value: typedconfig.Encode(spec)})
	return manifest.NewObject(root, "")
}

// Decode fills a struct from a block of YAML, as strictly as a function's spec is read, and then calls validate. The
// error is a [*ConfigError] with every problem.
func Decode(block manifest.Field, into any, validate func(*Problems)) error {
	p := &Problems{error: &ConfigError{}, spec: block}
	typedconfig.Decode(block, into, p.AddAtf)
	if block.Node().Kind() == manifest.Map {
		validate(p)
	}
	return p.err()
}

// Nested reads the spec of another function from inside the present spec, as for a step of a pipeline. Its problems are
// added to p.
func (p *Problems) Nested(f *Function, spec manifest.Field) *Step {
	nested := *p
	nested.function, nested.spec = f.Name(), spec
	return nested.configure(f)
}

// findSpec checks a config's kind, apiVersion and top-level keys, and returns its spec.
func (p *Problems) findSpec(f *Function, config *manifest.Object) manifest.Field {
	if config.GroupKind() == kinds.ConfigMap {
		typedconfig.CheckKeys(config.Root(), []string{"apiVersion", "kind", "metadata", "data", "immutable"}, p.AddAtf)
		return p.specOfConfigMap(f, config)
	}
	if kind := config.GroupKind().Kind; kind != f.Kind() {
		p.AddAtf(config.Get("kind"), "%q is not the config of %s; use kind %s, or a ConfigMap", kind, f.Name(), f.Kind())
		return manifest.Field{}
	}
	if config.APIVersion() != f.APIVersion() {
		p.AddAtf(config.Get("apiVersion"), "%q is not supported; use %s", config.APIVersion(), f.APIVersion())
	}
	typedconfig.CheckKeys(config.Root(), []string{"apiVersion", "kind", "metadata", "spec"}, p.AddAtf)
	return config.Get("spec")
}

// specOfConfigMap builds the spec that a ConfigMap's flat keys stand for.
func (p *Problems) specOfConfigMap(f *Function, config *manifest.Object) manifest.Field {
	spec := config.Clone().Get("spec")
	spec.Delete()
	typedconfig.Unflatten(config.Get("data"), spec, reflect.TypeOf(DefaultSpec(f)), p.AddAtf)
	p.configMap = config.Get("data")
	return spec
}

// configure decodes and validates the spec.
func (p *Problems) configure(f *Function) *Step {
	spec := f.behaviour.NewSpec()
	typedconfig.Decode(p.spec, spec, p.AddAtf)
	if err := namecheck.Namespace(spec.embeddedScope().DefaultNamespace); err != nil {
		p.Addf("defaultNamespace", "%v", err)
	}
	validateKinds(spec.embeddedScope().Kinds, p)
	f.behaviour.Validate(spec, p)
	return NewStep(f, spec)
}
