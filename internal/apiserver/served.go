package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/endpoints/deprecation"

	"github.com/kascade/kascade/internal/apilifecycle"
	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// served is what a server has for an apiVersion and a kind.
type served struct {
	// resources is empty if the kind's schema is not known. It has several items if several CRDs define the kind.
	resources []*resource
	// refusal says why the server does not serve the type. warning is set for a type that is deprecated or off by default.
	refusal, warning *Problem
}

type builtInKey struct {
	version Version
	kind    schema.GroupVersionKind
}

func (s *Server) lookUp(object *manifest.Object) served {
	group, apiVersion := object.GroupKind().Group, object.APIVersion()
	kind := schema.GroupVersionKind{Group: group, Version: strings.TrimPrefix(apiVersion, group+"/"), Kind: object.GroupKind().Kind}
	if found := s.lookUpCustom(kind); found.resources != nil || found.refusal != nil {
		return found
	}
	return s.cache.builtIns.Get(builtInKey{s.version, kind}, func() served { return s.version.lookUpBuiltIn(kind) })
}

// HasSchema reports whether the server can judge all of an object. Without a schema, the server judges only the metadata.
func (s *Server) HasSchema(object *manifest.Object) bool {
	defer s.version.holdGates()()
	found := s.lookUp(object)
	return found.resources != nil || found.refusal != nil
}

// IsCustom reports whether a kind is one that only a CRD, or another API server, can define.
func IsCustom(kind manifest.GroupKind) bool {
	setUp()
	return strings.Contains(kind.Group, ".") && !scheme.IsGroupRegistered(kind.Group)
}

// openShiftKinds may be written with the bare apiVersion v1, since OpenShift's oc command adds the API group before it sends
// them.
var openShiftKinds = []string{
	"BuildConfig", "DeploymentConfig", "Group", "ImageStream", "OAuthClient", "Project", "ProjectRequest", "Route", "SecurityContextConstraints", "Template", "User",
}

func (v Version) lookUpBuiltIn(kind schema.GroupVersionKind) (found served) {
	object, err := scheme.New(kind)
	if err != nil || kind.Version == runtime.APIVersionInternal {
		return served{refusal: v.refuseUnknown(kind)}
	}
	if strategy := strategies()[kind.Group][kind.Kind]; strategy != nil {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		found.resources = []*resource{{kind: kind, plural: plural.Resource, strategy: strategy}}
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	switch lifetime := apilifecycle.Of(object, kind.GroupVersion()); {
	case lifetime.IsRemovedIn(v.minor()):
		found.refusal = v.refuseRemoved(kind, lifetime.Removed)
	case v.minor() < lifetime.Introduced:
		found.refusal = v.typeProblem(kind, "%s %s came in Kubernetes 1.%d, and this is %s", kind.GroupVersion(), kind.Kind, lifetime.Introduced, v)
	case lifetime.IsOffByDefault:
		found.warning = v.typeProblem(kind, "%s %s is served only by a cluster that has it switched on", kind.GroupVersion(), kind.Kind)
	case deprecation.IsDeprecated(object, 1, v.minor()):
		message, advice, _ := strings.Cut(deprecation.WarningMessage(object), "; ")
		found.warning = v.typeProblem(kind, "%s", message)
		if advice != "" && !strings.HasSuffix(advice, " "+kind.Kind) {
			found.warning.Remedy = advice // The successor is another kind, as EndpointSlice is for Endpoints.
		}
	}
	return found
}

func (v Version) refuseRemoved(kind schema.GroupVersionKind, until int) *Problem {
	return v.typeProblem(kind, "%s %s was removed in Kubernetes 1.%d", kind.GroupVersion(), kind.Kind, until)
}

// refuseUnknown refuses a type that the compiled Kubernetes code does not have. It returns nil if the cluster may still have
// the type, for example from a CRD that is not in Git.
func (v Version) refuseUnknown(kind schema.GroupVersionKind) *Problem {
	if lifetime, wasServed := apilifecycle.Deleted[kind]; wasServed {
		if !lifetime.IsRemovedIn(v.minor()) {
			return nil
		}
		return v.refuseRemoved(kind, lifetime.Removed)
	}
	isBuiltInGroup := scheme.IsGroupRegistered(kind.Group)
	isPrerelease := strings.Contains(kind.Version, "alpha") || strings.Contains(kind.Version, "beta")
	known := sortedKeys(strategies()[kind.Group])
	switch {
	case isBuiltInGroup && (v.isAhead() || isPrerelease && v.minor() < apilifecycle.Newest),
		kind.Group == "" && slices.Contains(openShiftKinds, kind.Kind):
		return nil
	case v.servedAs(kind) != "" && (isBuiltInGroup || !strings.Contains(kind.Group, ".")): // a CRD's group has a dot
		return v.typeProblem(kind, "Kubernetes has no %s in %s", kind.Kind, diag.Quote(kind.GroupVersion().String()))
	case scheme.IsVersionRegistered(kind.GroupVersion()) && len(known) > 0:
		return unknownKind(kind, known)
	default:
		return refuseMisspelling(kind)
	}
}

// refuseMisspelling refuses a kind that differs from a kind in [kinds.BuiltIn] only in letter case, or in punctuation at
// either end.
func refuseMisspelling(kind schema.GroupVersionKind) *Problem {
	letters := strings.TrimFunc(kind.Kind, unicode.IsPunct)
	for _, row := range kinds.BuiltIn() {
		if row.Kind.Group == kind.Group && row.Kind.Kind != kind.Kind && strings.EqualFold(row.Kind.Kind, letters) {
			return unknownKind(kind, []string{row.Kind.Kind})
		}
	}
	return nil
}

func unknownKind(kind schema.GroupVersionKind, known []string) *Problem {
	return &Problem{
		Cause: NotServed, Path: keys("kind"),
		Message: fmt.Sprintf("%s has no kind %s", kind.GroupVersion(), diag.Quote(kind.Kind)), Remedy: suggest.Remedy(kind.Kind, known),
	}
}

func (v Version) typeProblem(kind schema.GroupVersionKind, format string, args ...any) *Problem {
	p := &Problem{Cause: NotServed, Path: keys("apiVersion"), Message: fmt.Sprintf(format, args...)}
	if other := v.servedAs(kind); other != "" && other != kind.GroupVersion().String() {
		p.Remedy = "use apiVersion " + other + ", whose fields may differ"
	} else {
		p.Remedy = "remove the object, or name the cluster's version with --kubernetes-version"
	}
	return p
}

// servedAs returns the newest and most stable apiVersion under which the release serves a kind of the same name, or "".
func (v Version) servedAs(kind schema.GroupVersionKind) string {
	var found []schema.GroupVersion
	for other := range scheme.AllKnownTypes() {
		if other.Kind != kind.Kind || other.Version == runtime.APIVersionInternal || strategies()[other.Group][other.Kind] == nil {
			continue
		}
		object, _ := scheme.New(other) // the scheme has just listed it
		if apilifecycle.Of(object, other.GroupVersion()).IsServedIn(v.minor()) {
			found = append(found, other.GroupVersion())
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.MaxFunc(found, func(a, b schema.GroupVersion) int {
		return cmp.Or(version.CompareKubeAwareVersionStrings(a.Version, b.Version), cmp.Compare(b.Group, a.Group))
	}).String()
}
