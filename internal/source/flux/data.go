package flux

import (
	"crypto/rand"
	"maps"
	"regexp"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
)

// dataSource is the ConfigMap or Secret that an entry of substituteFrom or valuesFrom names.
type dataSource struct {
	id       manifest.ID
	optional bool
	// data is nil if the object is not in Git.
	data map[string]string
}

func (o *owner) dataSourceOf(ref *manifest.Node) dataSource {
	source := dataSource{
		id:       manifest.ID{GroupKind: manifest.GroupKind{Kind: ref.Get("kind").Text()}, Namespace: o.scope.Namespace(), Name: ref.Get("name").Text()},
		optional: ref.Get("optional").IsTrue(),
	}
	object := o.scope.Lookup(source.id)
	if object == nil {
		return source
	}
	data, undecoded := deploy.DataOf(object)
	maps.Copy(data, undecoded) // ciphertext and variables are kept as they are written
	source.data = data
	return source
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
