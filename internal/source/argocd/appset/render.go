package appset

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// maxBytes limits the total output of one ApplicationSet's templates.
const maxBytes = 64 << 20

var errTooLarge = diag.Errorf("the templates pass the limit of %d MiB of output; split the ApplicationSet", maxBytes>>20)

// text is one key or string of an ApplicationSet. Argo CD renders each as a separate template.
type text struct {
	Template string
	// Waits is set if the template may use a parameter that a later generator supplies. If a parameter is missing, the
	// template is then left unrendered instead of failing.
	Waits bool
}

// render returns a copy of a tree for each row, with every key and string rendered. waits reports whether the string at a
// path gets [text.Waits], and may be nil.
func (e *expansion) render(tree *manifest.Node, rows []row, waits func(path []string) bool) ([]*manifest.Node, error) {
	var texts []text
	index := map[text]int{}
	textAt := func(path []string, template string) text { return text{template, waits != nil && waits(path)} }
	mapStrings(tree, nil, func(path []string, template string) string {
		t := textAt(path, template)
		if _, isListed := index[t]; !isListed {
			index[t], texts = len(texts), append(texts, t)
		}
		return template
	})
	renderAll := replaceTags
	if e.GoTemplate && len(texts) > 0 && len(rows) > 0 {
		renderAll = e.executeInWorker
	}
	rendered, err := renderAll(texts, rows)
	if err != nil {
		return nil, err
	}
	trees, size := make([]*manifest.Node, len(rows)), len(tree.JSON())
	for i := range rows {
		trees[i] = mapStrings(tree, nil, func(path []string, template string) string {
			result := rendered[i][index[textAt(path, template)]]
			e.bytesMade += len(result)
			return result
		})
		if e.bytesMade += size; e.bytesMade > maxBytes {
			return nil, errTooLarge
		}
	}
	return trees, nil
}

// mapStrings returns a copy of a tree in which replace has rewritten each key and string that has {{ in it. replace also
// gets the path of map keys that leads to the text.
func mapStrings(node *manifest.Node, path []string, replace func(path []string, template string) string) *manifest.Node {
	switch node.Kind() {
	case manifest.String:
		if strings.Contains(node.Text(), "{{") {
			return manifest.NewString(replace(path, node.Text()))
		}
	case manifest.List:
		items := make([]*manifest.Node, node.Len())
		for i, item := range node.Items() {
			items[i] = mapStrings(item, path, replace)
		}
		return manifest.NewList(items...)
	case manifest.Map:
		var entries []manifest.Entry
		seen := map[string]bool{}
		for key, value := range node.Entries() {
			value = mapStrings(value, append(path, key), replace)
			if strings.Contains(key, "{{") {
				key = replace(path, key)
			}
			if !seen[key] {
				seen[key], entries = true, append(entries, manifest.Entry{Key: key, Value: value})
			}
		}
		return manifest.NewMap(entries...)
	}
	return node
}

var tag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

// replaceTags renders templates without goTemplate, where a tag such as {{name}} is replaced by the parameter of that name.
// A tag that names no parameter stays as it is.
func replaceTags(texts []text, rows []row) ([][]string, error) {
	rendered, size := make([][]string, len(rows)), 0
	for i, r := range rows {
		for _, t := range texts {
			size += len(t.Template)
			rendered[i] = append(rendered[i], tag.ReplaceAllStringFunc(t.Template, func(written string) string {
				value, isText := r.params[strings.TrimSpace(written[2:len(written)-2])].(string)
				if size += len(value); !isText || size > maxBytes {
					return written
				}
				return value
			}))
		}
		if size > maxBytes {
			return nil, errTooLarge
		}
	}
	return rendered, nil
}
