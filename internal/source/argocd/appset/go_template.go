package appset

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/source/helm/standin"
	"github.com/kascade/kascade/internal/worker"
	"github.com/kascade/kascade/internal/workspace"
)

// job runs Go templates in a worker process, since a template may loop for ever or fill the memory.
const job worker.Job[request, response] = "applicationset"

type request struct {
	Texts   []text
	Options []string
	// Rows is a list of parameters in JSON.
	Rows []byte
}

type response struct {
	// Rendered[i][j] is text j rendered with row i.
	Rendered [][]string
	Failure  string
}

// Handler runs the templates of ApplicationSets in a worker.
func Handler() worker.Handler {
	return job.HandledBy(func(_ context.Context, _ workspace.FS, in request) response {
		rendered, err := execute(in)
		if err != nil {
			return response{Failure: strings.TrimPrefix(err.Error(), "template: ")}
		}
		return response{Rendered: rendered}
	})
}

func (e *expansion) executeInWorker(texts []text, rows []row) ([][]string, error) {
	for _, option := range e.GoTemplateOptions {
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option) {
			return nil, diag.Errorf("goTemplateOptions has an option that Go does not know; write missingkey=error, for example")
		}
	}
	all := make([]params, len(rows))
	for i, r := range rows {
		all[i] = r.params
	}
	data, err := json.Marshal(all)
	if err != nil {
		return nil, err
	}
	out, _, err := job.Do(context.Background(), e.scope.Workers(), worker.Terms{Files: workspace.Disk{}}, request{texts, e.GoTemplateOptions, data})
	switch {
	case errors.As(err, new(worker.LimitError)):
		return nil, diag.Errorf("the templates pass the limit on time or memory; look for a loop or a repeat that has no end")
	case err != nil:
		return nil, err
	case out.Failure != "":
		return nil, diag.Errorf("a template fails at %s; correct the template, or give it what it needs", out.Failure)
	}
	return out.Rendered, nil
}

func execute(in request) ([][]string, error) {
	var rows []any
	if err := json.Unmarshal(in.Rows, &rows); err != nil {
		return nil, err
	}
	restoreTextMaps(rows)
	rendered, base := make([][]string, len(rows)), template.New("line").Funcs(functions()).Option(in.Options...)
	for _, t := range in.Texts {
		parsed, err := template.Must(base.Clone()).Option(in.Options...).Parse(t.Template)
		if err != nil {
			return nil, err
		}
		if t.Waits {
			parsed.Option("missingkey=error")
		}
		for i, row := range rows {
			var out strings.Builder
			switch err := parsed.Execute(&out, row); {
			case err == nil:
				rendered[i] = append(rendered[i], out.String())
			case t.Waits:
				rendered[i] = append(rendered[i], t.Template)
			default:
				return nil, err
			}
		}
	}
	return rendered, nil
}

// textMap holds labels, annotations or values. Argo CD passes these to a template as map[string]string, so index returns ""
// for a missing key instead of nil. JSON would lose that type on the way to the worker. The map is therefore wrapped in a
// marker key, and [restoreTextMaps] unwraps it.
type textMap map[string]string

const textMapMark = "\x00texts"

func (m textMap) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]map[string]string{textMapMark: m})
}

func restoreTextMaps(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = restoreTextMaps(item)
		}
	case params:
		if texts, isMarked := value[textMapMark].(params); isMarked {
			return flatten(texts)
		}
		for key, child := range value {
			value[key] = restoreTextMaps(child)
		}
	}
	return value
}

// functions returns the template functions of Argo CD's controller. A function whose result differs from run to run, such
// as randAlpha, returns an error. The exceptions are keys and values, whose results are sorted instead.
func functions() template.FuncMap {
	all := sprig.TxtFuncMap()
	// Package standin lists the functions that read the clock or a random source. The three named here read the environment
	// or DNS.
	for _, name := range slices.AppendSeq([]string{"env", "expandenv", "getHostByName"}, maps.Keys(new(standin.Set).Funcs())) {
		all[name] = func(...any) (string, error) { return "", errors.New("its result is not the same on every run") }
	}
	all["keys"], all["values"] = standin.Keys, standin.Values
	all["toYaml"] = func(value any) (string, error) {
		data, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(data), "\n"), err
	}
	all["normalize"], all["slugify"], all["fromYaml"], all["fromYamlArray"] = normalize, slugify, fromYAML[params], fromYAML[[]any]
	return all
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

// slugify is Argo CD's function of that name: slugify [LENGTH] [KEEP_WORDS_WHOLE] TEXT. It changes the library's global
// settings, which is safe because a worker runs one job at a time.
func slugify(arguments ...any) string {
	slug.MaxLength, slug.EnableSmartTruncate = 50, true
	name := ""
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case int:
			slug.MaxLength = argument
		case bool:
			slug.EnableSmartTruncate = argument
		case string:
			name = argument
		}
	}
	return slug.Make(normalize(name))
}
