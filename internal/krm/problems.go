package krm

import (
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// ConfigError is a wrong function config.
type ConfigError struct {
	Results []Result
}

func (e *ConfigError) Error() string { return describe(e.Results) }

func describe(results []Result) string {
	lines := make([]string, len(results))
	for i, result := range results {
		lines[i] = result.String()
	}
	return strings.Join(lines, "\n")
}

// Problems collects everything that is wrong with one spec.
type Problems struct {
	error    *ConfigError
	function string
	spec     manifest.Field
	// configMap is the data that the spec was built from, if it came as a ConfigMap.
	configMap manifest.Field
}

// Addf reports a problem at a path under spec, such as "rules[0].owner.kind".
func (p *Problems) Addf(path, format string, args ...any) {
	segments, _ := manifest.ParsePath(path) // If the path is malformed, the problem is still reported, at the spec as a whole.
	p.AddAtf(p.spec.Follow(segments), format, args...)
}

func (p *Problems) err() error {
	if len(p.error.Results) == 0 {
		return nil
	}
	return p.error
}

// Spec returns the spec as it was written, for use with [Problems.AddAtf].
func (p *Problems) Spec() manifest.Field { return p.spec }

// AddAtf reports a problem at a field of the config.
func (p *Problems) AddAtf(field manifest.Field, format string, args ...any) {
	if p.configMap.Object() != nil {
		field = p.configMapKey(field)
	}
	cause, fix := diag.Format(format, args...)
	p.error.Results = append(p.error.Results, Result{
		Function: p.function, Severity: Error, Reason: WrongConfig, Field: field, Message: cause, Fix: fix,
	})
}

// configMapKey maps a field of the spec to the ConfigMap entry that it was built from, such as data["labels.team"]. A
// message then points at what the user wrote. A field inside an entry's YAML keeps its own path.
func (p *Problems) configMapKey(field manifest.Field) manifest.Field {
	var keys []string
	for _, step := range field.Path() {
		keys = append(keys, step.Key)
	}
	if len(keys) > 1 && keys[0] == "spec" {
		if entry := p.configMap.Get(strings.TrimRight(strings.Join(keys[1:], "."), ".")); entry.Node() != nil {
			return entry
		}
	}
	return field
}
