package flux

import (
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

// dataSource is the ConfigMap or Secret that an entry of substituteFrom or valuesFrom names.
type dataSource struct {
	id       manifest.ID
	optional bool
	// providers is empty if Git has neither the object nor a generator of it.
	providers []provider
	// doubt is the reason that [dataSource.get] gives if a value is generated, or if the providers disagree on it. The field
	// is always set, even if every value is known.
	doubt string
}

// provider is an object that may give a [dataSource] its data. It is the ConfigMap or Secret itself, or a generator such
// as a SealedSecret.
type provider struct {
	object *manifest.Object
	// data has the object's values. For a generator, it has the part of the spec that decides each value.
	data        map[string]string
	isGenerator bool
	// unlisted is the spec of a generator that does not list its keys, such as an ExternalSecret with dataFrom.
	unlisted string
}

// hidden stands for a value that kascade cannot read. Its zero value means that the value is not hidden.
type hidden struct {
	// Doubt says why the value is not known. It is "" if SOPS has encrypted the value.
	Doubt string
	// Digest changes whenever an edit in Git may change the value.
	Digest string
}

func (o *owner) dataSourceOf(ref *manifest.Node) dataSource {
	source := dataSource{
		id:       manifest.ID{GroupKind: manifest.GroupKind{Kind: ref.Get("kind").Text()}, Namespace: o.scope.Namespace(), Name: ref.Get("name").Text()},
		optional: ref.Get("optional").IsTrue(),
	}
	source.doubt = fmt.Sprintf("%s has different definitions, and no folder's name says which is for this cluster", source.id)
	for _, object := range o.scope.Providers(source.id) {
		p := providerOf(object, source.id)
		if source.providers = append(source.providers, p); p.isGenerator {
			source.doubt = fmt.Sprintf("a controller makes %s from %s", source.id, object.ID())
		}
	}
	return source
}

func providerOf(object *manifest.Object, id manifest.ID) provider {
	if object.GroupKind() == id.GroupKind {
		data, undecoded := kinds.DataOf(id.GroupKind, object.Node())
		maps.Copy(data, undecoded) // ciphertext and variables are kept as they are written
		return provider{object: object, data: data}
	}
	p := provider{object: object, data: map[string]string{}, isGenerator: true}
	for _, made := range (kinds.Table{}).Generated(object) {
		if !deploy.Matches(made.ID, id) {
			continue
		}
		for _, key := range made.Keys() {
			p.data[key] = string(made.Spec(&kinds.ConfigUse{Keys: []string{key}}).CanonicalJSON())
		}
		if len(p.data) == 0 {
			p.unlisted += string(made.Spec(&kinds.ConfigUse{Whole: true}).CanonicalJSON())
		}
	}
	return p
}

// keys returns the keys that any provider lists.
func (s dataSource) keys() map[string]bool {
	keys := map[string]bool{}
	for _, p := range s.providers {
		for key := range p.data {
			keys[key] = true
		}
	}
	return keys
}

// get returns the text under a key, or else why the text is not known. The text is known only if every provider holds
// the same unencrypted text. hasKey is false if no provider can have the key.
func (s dataSource) get(key string) (text string, h hidden, hasKey bool) {
	// texts has one entry for each provider. The entry is empty if the provider lacks the key.
	var texts []string
	isGenerated := false
	for _, p := range s.providers {
		entry := ""
		if listed, isListed := p.data[key]; isListed || p.unlisted != "" {
			text, hasKey, isGenerated = listed, true, isGenerated || p.isGenerator
			entry = "=" + listed + p.unlisted
		}
		texts = append(texts, entry)
	}
	switch {
	case isGenerated || slices.ContainsFunc(texts, func(other string) bool { return other != texts[0] }):
		if s.isSecret() && slices.ContainsFunc(s.providers, func(p provider) bool { return !p.isGenerator }) {
			texts = append(texts, runKey) // The digest is printed, so it must not give a Secret's value away.
		}
		return "", hidden{Doubt: s.doubt, Digest: digest(texts...)}, true
	case manifest.HoldsCiphertext(text):
		return "", hidden{Digest: digest(text)}, true
	}
	return text, hidden{}, hasKey
}

func (s dataSource) isSecret() bool { return s.id.GroupKind == kinds.Secret }

var notInName = regexp.MustCompile(`\W+`)

// standIn returns a placeholder for a Secret's value, which must never be printed. The placeholder changes when the value
// does, so a plan still shows the edit. It has the form ${...}, because lint does not check a value that holds a variable.
func standIn(name string, value ...string) string {
	return "${secret_" + notInName.ReplaceAllString(name, "_") + "_" + digest(append(value, name, runKey)...) + "}"
}

// runKey is a random salt for the digests in placeholders. Without it, a reader could guess a Secret's value and check the
// guess against the digest.
var runKey = rand.Text()
