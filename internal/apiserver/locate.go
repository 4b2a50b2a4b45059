package apiserver

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// locator finds the place in a manifest that one of the server's errors is about. The paths in those errors come from the
// server's internal types, so they do not always fit the manifest. They may skip steps, leave keys with dots unquoted, or
// stop at a block above the value at fault.
type locator struct {
	root *manifest.Node
	// These caches are filled on first use, so that a large map is searched once, and not once for each error in it.
	keys          manifest.KeyIndex
	texts         map[*manifest.Node]map[string][]place
	isSecretValue func(string) bool
}

// place is a key or a value.
type place struct {
	path  manifest.Path
	isKey bool
}

func (l *locator) child(node *manifest.Node, step manifest.Segment) *manifest.Node {
	_, value := l.keys.Follow(node, step)
	return value
}

func (l *locator) at(path manifest.Path) *manifest.Node {
	node := l.root
	for _, step := range path {
		node = l.child(node, step)
	}
	return node
}

// resolve turns one of the server's paths into a path in the manifest. If the server's path goes through
// a list without an index, resolve picks the item that holds the value at fault.
func (l *locator) resolve(text, value string) (path manifest.Path) {
	if text == "<nil>" {
		return nil
	}
	for node := l.root; text != ""; {
		var steps manifest.Path
		if text = strings.TrimPrefix(text, "."); node.Kind() == manifest.List {
			steps, text = l.readItem(node, text, value)
		} else {
			steps, text = l.readKey(node, text)
		}
		for _, step := range steps {
			path, node = append(path, step), l.child(node, step)
		}
	}
	return path
}

// itemSelector matches the first part of [name="app",port=80], which is how server-side apply names an item.
var itemSelector = regexp.MustCompile(`^\[(\w+)="?([^",\]]*)[^\]]*\]`)

// readItem reads the step of a server's path that picks an item of a list, and returns the rest of the path's text. It
// returns no step and no rest if it cannot tell which item is meant.
func (l *locator) readItem(list *manifest.Node, text, value string) (steps manifest.Path, rest string) {
	inside, after, _ := strings.Cut(strings.TrimPrefix(text, "["), "]")
	if index, err := strconv.Atoi(inside); err == nil && index >= 0 {
		return manifest.Path{manifest.Index(index)}, after
	}
	key, _, _ := strings.Cut(strings.ReplaceAll(text, "[", "."), ".")
	if parts := itemSelector.FindStringSubmatch(text); parts != nil {
		key, value, text = parts[1], parts[2], text[len(parts[0]):]
	}
	var holders []int
	for index, item := range list.Items() {
		if inner := item.Get(key); inner.IsScalar() && inner.Text() == value {
			return manifest.Path{manifest.Index(index)}, text
		} else if inner != nil || list.Len() == 1 {
			holders = append(holders, index)
		}
	}
	if len(holders) == 1 && key != "" {
		return manifest.Path{manifest.Index(holders[0])}, text
	}
	return nil, ""
}

func (l *locator) readKey(node *manifest.Node, text string) (steps manifest.Path, rest string) {
	enders := ".["
	if inside, isBracketed := strings.CutPrefix(text, "["); isBracketed {
		text, enders = inside, "]"
	}
	// A key may itself contain a dot or a bracket, so take the longest start of the text that is a key of the map.
	first, longest := -1, -1
	for end := range len(text) + 1 {
		if end == len(text) || strings.IndexByte(enders, text[end]) >= 0 {
			if first < 0 {
				first = end
			}
			if l.child(node, manifest.Key(text[:end])) != nil {
				longest = end
			}
		}
	}
	key, rest := text[:max(first, longest)], strings.TrimPrefix(text[max(first, longest):], "]")
	index, err := strconv.Atoi(key)
	switch {
	case longest < 0 && enders == "]" && err == nil && index >= 0:
		return manifest.Path{manifest.Index(index)}, rest
	case longest < 0 && (key == "labels" || key == "annotations") && node.Get("metadata") != nil:
		return keys("metadata", key), rest
	case key == "data" && node == l.root && node.Get("stringData", strings.Trim(rest, "[]")) != nil:
		key = "stringData"
	}
	return keys(key), rest
}

// places returns where in the manifest an error is. The server may name only a block, such as metadata.labels. places then
// searches the block for keys and values that equal the value at fault. If it finds none, it returns the block.
func (l *locator) places(pathText, value string, hasValue bool) []place {
	path := l.resolve(pathText, value)
	above := path
	for len(above) > 0 && l.at(above) == nil {
		above = above[:len(above)-1]
	}
	node := l.at(above)
	isOwnKey := len(path) > 0 && path[len(path)-1] == manifest.Key(value) && node.Text() != value
	if !hasValue || node.IsScalar() || isOwnKey || value == "" && len(above) < len(path) || len(above) == 0 {
		return []place{{path, hasValue && isOwnKey}}
	}
	var found []place
	for _, below := range l.textsIn(node)[value] {
		found = append(found, place{slices.Concat(above, below.path), below.isKey})
	}
	if found == nil {
		return []place{{path: path}}
	}
	return found
}

// textsIn indexes the keys and scalars within a value by their text. For each text, it keeps only the least deep places.
func (l *locator) textsIn(top *manifest.Node) map[string][]place {
	if l.texts == nil {
		l.texts = map[*manifest.Node]map[string][]place{}
	}
	if l.texts[top] != nil {
		return l.texts[top]
	}
	texts := map[string][]place{}
	walk(nil, top, func(path manifest.Path, node *manifest.Node) {
		respelled := node.RespelledKeys()
		for key := range node.Entries() {
			sent := sentKey(key, respelled)
			texts[sent] = append(texts[sent], place{append(slices.Clone(path), manifest.Key(key)), true})
		}
		if node.IsScalar() {
			texts[node.Text()] = append(texts[node.Text()], place{path: slices.Clone(path)})
		}
	})
	for text, places := range texts {
		nearest := slices.MinFunc(places, func(a, b place) int { return len(a.path) - len(b.path) })
		texts[text] = slices.DeleteFunc(places, func(p place) bool { return len(p.path) > len(nearest.path) })
	}
	l.texts[top] = texts
	return texts
}

// walk visits a value and everything inside it. The path's memory is reused, so visit must clone the path to keep it.
func walk(path manifest.Path, node *manifest.Node, visit func(manifest.Path, *manifest.Node)) {
	visit(path, node)
	for key, value := range node.Entries() {
		walk(append(path, manifest.Key(key)), value, visit)
	}
	for index, item := range node.Items() {
		walk(append(path, manifest.Index(index)), item, visit)
	}
}

func keys(names ...string) (path manifest.Path) {
	for _, name := range names {
		path = append(path, manifest.Key(name))
	}
	return path
}
