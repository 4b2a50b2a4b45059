package kustomize

import (
	"cmp"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
)

// Parsed caches parsed kustomizations and patches, keyed by their text. The two sides of a plan share one cache, since
// most of their files are the same. The zero value is ready to use, and several goroutines may use it at once.
type Parsed struct {
	kustomizations memo.Map[string, *file]
	patches        memo.Map[string, []*manifest.Object]
}

func (x *Index) parsed() *Parsed { return cmp.Or(x.Parsed, &x.ownParsed) }

// kustomization parses a kustomization file, and returns nil if it is not valid. The caller must not change the result.
func (p *Parsed) kustomization(data []byte) *file {
	return p.kustomizations.Get(string(data), func() *file {
		k, err := parseFile("", data)
		if err != nil {
			return nil
		}
		return &k
	})
}

// documents parses YAML, and returns nothing if it is not valid. The build reports that fault.
func (p *Parsed) documents(text []byte) []*manifest.Object {
	return p.patches.Get(string(text), func() []*manifest.Object {
		documents, _ := new(manifest.Lenient).ParseDocuments("", text)
		return documents
	})
}
