package krm

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

var _, _ kio.Filter = (*Function)(nil), (*Step)(nil)

// RunError is a step's failure on its input. It holds the results that are errors.
type RunError struct {
	Results []Result
}

func (e *RunError) Error() string { return describe(e.Results) }

// Filter makes the function, with its default config, a filter of a kyaml pipeline. See [Step.Filter].
func (f *Function) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	step, err := Configure(f, nil)
	if err != nil {
		return nil, err
	}
	return step.Filter(nodes)
}

// Filter makes the step a filter of a kyaml pipeline. It edits the nodes in place, and returns them.
// If any result is an error it returns a [*RunError], and the nodes are as they were.
func (s *Step) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return s.Reporting(func(Result) {}).Filter(nodes)
}

// Reporting returns a filter like [Step.Filter] that also passes each result to report: changes, warnings and errors.
func (s *Step) Reporting(report func(Result)) kio.Filter {
	return kio.FilterFunc(func(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
		items, err := readItems(nodes, (*yaml.RNode).String)
		if err != nil {
			return nil, err
		}
		manifest.ReceiveFromHost(items, nil)
		edited, session := s.evaluate(items)
		for _, result := range session.Results {
			report(result)
		}
		if session.Failed() {
			return nil, &RunError{slices.DeleteFunc(session.Results, func(r Result) bool { return r.Severity != Error })}
		}
		if err := writeItems(nodes, items, edited, yaml.Parse); err != nil {
			return nil, err
		}
		return nodes, nil
	})
}

// readItems turns the items of kyaml or the kpt SDK into objects. It prints and parses each item, because the accessors
// of those libraries panic on YAML aliases.
func readItems[Item any](items []*Item, format func(*Item) (string, error)) ([]*manifest.Object, error) {
	objects := make([]*manifest.Object, len(items))
	for i, item := range items {
		name := fmt.Sprintf("items[%d]", i)
		text, err := format(item)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		parsed, err := manifest.ParseDocuments(name, []byte(text))
		if err != nil {
			return nil, err
		}
		if len(parsed) != 1 {
			return nil, diag.Errorf("%s is empty; remove it", name)
		}
		objects[i] = parsed[0]
	}
	return objects, nil
}

// writeItems overwrites the changed items in place, so that the caller's pointers to them stay valid. On an error it
// overwrites none.
func writeItems[Item any](items []*Item, before, after []*manifest.Object, parse func(string) (*Item, error)) error {
	changed := map[*Item]*Item{}
	for i, object := range after {
		if manifest.Equal(before[i].Node(), object.Node()) {
			continue
		}
		text, err := object.Document()
		if err == nil {
			changed[items[i]], err = parse(text)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", object, err)
		}
	}
	for item, replacement := range changed {
		*item = *replacement
	}
	return nil
}
