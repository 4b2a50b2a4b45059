package kustomize

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

// mentions returns a test for whether a word is in any file that a folder's build reads.
func (x *Index) mentions(dir string) func(word string) bool {
	texts := sync.OnceValue(func() (texts []*text) {
		for _, folder := range x.closure(dir) {
			for _, input := range folder.inputs {
				if input.Aspect == workspace.Content {
					texts = append(texts, x.textOf(input.Path))
				}
			}
		}
		return texts
	})
	return func(word string) bool {
		return slices.ContainsFunc(texts(), func(t *text) bool { return t.has(word) })
	}
}

// ValuesMention returns a test for whether a text may be in the values that a folder's build gives to its Helm charts. The
// test searches each kustomization that names a chart, and the files that it names outside its resources.
func (x *Index) ValuesMention(dir string) func(text string) bool {
	var paths []string
	for _, folder := range x.closure(dir) {
		if folder.hasCharts {
			paths = slices.Concat(paths, folder.Tooling, []string{folder.File})
		}
	}
	return func(text string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return x.textOf(path).has(text) })
	}
}

func (x *Index) textOf(path string) *text {
	if x.base != nil && !x.isOverlaid(path) {
		return x.base.textOf(path)
	}
	return x.texts.Get(path, func() *text {
		return &text{read: func() []byte { return manifest.ToUTF8(x.content(path)) }, answers: map[string]bool{}}
	})
}

// maxSearches is the number of lookups after which a [text] lists all its words. That many searches cost about as much as
// making the list.
const maxSearches = 32

// text is a file in which words are looked up. The first few lookups search it. After that, all its words are listed once.
type text struct {
	read func() []byte

	mutex   sync.Mutex
	answers map[string]bool
	// isListed is set once answers has every word of the text.
	isListed bool
}

func separates(r rune) bool { return r <= ' ' || strings.ContainsRune(`"',/=[]{}\`, r) }

// has reports whether the text contains a whole word. A word with separators in it, such as example.com/type, is matched
// as a plain substring.
func (t *text) has(word string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.isListed && len(t.answers) >= maxSearches {
		for each := range bytes.FieldsFuncSeq(t.read(), separates) {
			if !t.answers[string(each)] {
				t.answers[string(each)] = true
			}
		}
		t.isListed = true
	}
	found, isKnown := t.answers[word]
	if !isKnown && (!t.isListed || strings.ContainsFunc(word, separates)) {
		found = hasWord(t.read(), []byte(word))
		t.answers[word] = found
	}
	return found
}

func hasWord(data, word []byte) bool {
	if bytes.ContainsFunc(word, separates) {
		return bytes.Contains(data, word)
	}
	for from := 0; len(word) > 0; {
		at := bytes.Index(data[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || separates(rune(data[start-1]))) && (end == len(data) || separates(rune(data[end]))) {
			return true
		}
		from = start + 1
	}
	return false
}
