package graph

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/source"
	"github.com/kascade/kascade/internal/source/deploy"
)

// Build is the result of building a unit.
type Build struct {
	*source.Outcome
	Err error
}

// All returns the objects that are applied, and then the local ones. A nil build has none.
func (b *Build) All() []*manifest.Object {
	if b == nil {
		return nil
	}
	return slices.Concat(b.Objects, b.Local)
}

// Unavailable returns the build's error if the unit needs something that kascade cannot get or may not run, such as a
// chart that is not in the cache. Otherwise it returns nil.
func (b *Build) Unavailable() *diag.Unavailable {
	unavailable, _ := errors.AsType[*diag.Unavailable](b.Err)
	return unavailable
}

// HasFault reports whether the build failed because its input is wrong. It reports false for a nil build, and for a build
// that only needs something unavailable.
func (b *Build) HasFault() bool { return b != nil && b.Err != nil && b.Unavailable() == nil }

// Reason says in one message why the unit could not be built.
func (b *Build) Reason() string {
	if unavailable := b.Unavailable(); unavailable != nil {
		return unavailable.Text()
	}
	first, _, _ := strings.Cut(b.Err.Error(), "\n")
	return "it cannot be built: " + first
}

// Work surveys and builds a unit on demand, and keeps both results. Several goroutines may use it at once.
type Work struct {
	// Fingerprint identifies the unit's own settings, such as its Helm values and namespace. It does not cover the content
	// of files, or the settings of the whole run, such as the pipeline and the given CRDs. The fingerprints from the two
	// sides of a plan can be compared.
	Fingerprint string
	Survey      func() *source.Survey

	words   memo.Map[string, bool]
	mutex   sync.Mutex
	compute func() *Build
	build   *Build
}

// Build builds the unit, unless that has been done.
func (w *Work) Build() *Build {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.build == nil {
		w.build = w.compute()
	}
	return w.build
}

// Built returns the result if the unit has already been built, and otherwise nil.
func (w *Work) Built() *Build {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.build
}

// buildShowsMore reports whether the unit's build may have objects that its survey does not show. A build that fails has no
// objects at all. The unit is built only if its survey is not complete.
func (w *Work) buildShowsMore() bool { return !w.Survey().Complete && w.Build().Err == nil }

// hasFailed reports whether the unit is already known to fail, by its survey or by its build. It starts no build.
func (w *Work) hasFailed() bool {
	build := w.Built()
	return w.Survey().Err != nil || build != nil && build.Err != nil
}

// Forget lets go of the result, to save memory.
func (w *Work) Forget() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.build = nil
}

func (g *Graph) fingerprintOf(unit source.Unit, key string) string {
	if unit.Deployment == nil {
		return fmt.Sprintf("%s %s %s", unit.Kind, key, g.Builder.KubeVersionOfCharts(unit))
	}
	return fingerprintOfDeployed(unit.Deployment, unit.Namespace)
}

func fingerprintOfDeployed(unit *deploy.Unit, namespace string) string {
	recipe, err := json.Marshal(unit.Recipe)
	if err != nil {
		// The pointer is unique, so this unit shares its build with no other.
		return fmt.Sprintf("%p", unit)
	}
	return fmt.Sprintf("%T %s %x", unit.Recipe, namespace, sha256.Sum256(recipe))
}

// mayMention reports whether a word, such as a name or a label's key, may be in the unit's objects.
func (w *Work) mayMention(word string) bool {
	return w.words.Get(word, func() bool { return !w.Survey().Complete || w.Survey().Outline().Mentions(word) })
}
