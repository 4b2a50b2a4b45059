package apiserver

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/feature"

	"github.com/kascade/kascade/internal/apilifecycle"
	"github.com/kascade/kascade/internal/diag"
)

// oldestEmulated is the oldest release whose feature gates the compiled Kubernetes code can emulate.
const oldestEmulated = apilifecycle.Newest - 3

// Version is a release of Kubernetes, such as 1.36. The zero value is the newest that kascade knows.
type Version struct{ given int }

var versionSyntax = regexp.MustCompile(`^v?1\.([1-9]\d{0,2})(\.\d+([-+].+)?)?$`)

// ParseVersion reads a version such as 1.36 or v1.36.2-eks-1. The empty text gives the newest.
func ParseVersion(text string) (Version, error) {
	if text == "" {
		return Version{}, nil
	}
	parts := versionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, diag.Errorf(`%q is not a Kubernetes version; write one such as "1.36"`, text)
	}
	minor, err := strconv.Atoi(parts[1])
	return Version{minor}, err
}

func (v Version) minor() int { return cmp.Or(v.given, apilifecycle.Newest) }

func (v Version) String() string { return fmt.Sprintf("1.%d", v.minor()) }

// isAhead reports whether the release may have kinds and fields that the compiled code lacks.
func (v Version) isAhead() bool { return v.minor() > apilifecycle.Newest }

func (v Version) emulated() int { return min(max(v.minor(), oldestEmulated), apilifecycle.Newest) }

// gates guards Kubernetes' feature gates, of which a process has only one set.
var gates = struct {
	sync.RWMutex
	minor int
}{minor: apilifecycle.Newest}

// holdGates sets the feature gates to the version's defaults, and keeps them that way until release is called. Callers with
// the same version run concurrently, and callers with another version wait. A caller that calls holdGates again before
// release may deadlock.
func (v Version) holdGates() (release func()) {
	setUp()
	for {
		if gates.RLock(); gates.minor == v.emulated() {
			return gates.RUnlock
		}
		gates.RUnlock()
		gates.Lock()
		// SetEmulationVersion fails only if a gate has been set explicitly, and kascade sets none.
		_ = feature.DefaultMutableFeatureGate.SetEmulationVersion(version.MajorMinor(1, uint(v.emulated())))
		gates.minor = v.emulated()
		gates.Unlock()
	}
}
