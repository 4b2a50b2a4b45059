package appset

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

// params are a generator's parameters for one Application. Each value is a JSON value or a [textMap]. Without goTemplate,
// the map is flat and has keys such as path.basename.
type params = map[string]any

// row is one set of parameters from a generator. Each of the final rows becomes one Application.
type row struct {
	params params
	// cluster is the cluster that a clusters generator made the row for, or nil.
	cluster *cluster
}

// flatten turns nested parameters into flat text: {a: {b: 1}} becomes {"a.b": "1"}.
func flatten(nested params) map[string]string {
	flat := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case params:
			for name, child := range value {
				add(key+"."+name, child)
			}
		case textMap:
			for name, child := range value {
				add(key+"."+name, child)
			}
		case []any:
			for i, child := range value {
				add(key+"."+strconv.Itoa(i), child)
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	for key, value := range nested {
		add(key, value)
	}
	return flat
}

// inDialect returns parameters in the form that the set's templates take: nested under goTemplate, and otherwise flat.
func (e *expansion) inDialect(nested params) params {
	if e.GoTemplate {
		return nested
	}
	return widen(flatten(nested))
}

func widen(texts map[string]string) params {
	wide := params{}
	for key, text := range texts {
		wide[key] = text
	}
	return wide
}

// merged lays one row's parameters over another's, and merges the maps in them.
func merged(base, top params) params {
	result := params{}
	maps.Copy(result, base)
	for key, value := range top {
		under, over := asParams(result[key]), asParams(value)
		if under == nil || over == nil {
			result[key] = value
			continue
		}
		both := merged(under, over)
		if _, isText := result[key].(textMap); isText {
			result[key] = textMap(flatten(both))
		} else {
			result[key] = both
		}
	}
	return result
}

func asParams(value any) params {
	if texts, ok := value.(textMap); ok {
		return widen(texts)
	}
	nested, _ := value.(params)
	return nested
}

func meets(labels map[string]string, requirements []kinds.Requirement) bool {
	var entries []manifest.Entry
	for key, value := range labels {
		entries = append(entries, manifest.Entry{Key: key, Value: manifest.NewString(value)})
	}
	return kinds.MatchesAll(requirements, manifest.NewMap(entries...))
}

var notInName = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize turns a text into a valid name for a Kubernetes object.
func normalize(text string) string {
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}
