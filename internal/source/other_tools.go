package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/workspace"
)

const (
	noteToolConfig  = "skipped, as it is another tool's config"
	noteTemplate    = "skipped, as it is a template that another tool fills in"
	noteValues      = "skipped, as it is not a Kubernetes manifest, but Helm values that nothing here uses"
	noteTestData    = "skipped, as it is part of a Kyverno, Chainsaw or kuttl test"
	noteUnusedPatch = "skipped, as it is a patch that no kustomization here uses"
)

// MayBeDeployed reports whether a note is about a skipped file that another tool may still deploy, such as a template.
func MayBeDeployed(note diag.Diagnostic) bool {
	return slices.Contains([]string{noteTemplate, noteValues, noteTestData, noteUnusedPatch, noteKustomizeInput}, note.Message)
}

// IsOnStrayFile reports whether a note only says that no unit takes objects from some file, linked folder or Component.
func IsOnStrayFile(note diag.Diagnostic) bool {
	return MayBeDeployed(note) || slices.Contains([]string{noteToolConfig, noteForeign, noteEmpty, noteUnlisted, noteComponent, noteLinkedFolder}, note.Message)
}

// IsOnUnlistedFile reports whether a note is on a file under a kustomization's folder that no kustomization lists.
func IsOnUnlistedFile(note diag.Diagnostic) bool { return note.Message == noteUnlisted }

// IsOnValuesFile reports whether a note is on a file of Helm values that was passed over.
func IsOnValuesFile(note diag.Diagnostic) bool { return note.Message == noteValues }

// IsOnTemplate reports whether a note is on a template that was passed over.
func IsOnTemplate(note diag.Diagnostic) bool { return note.Message == noteTemplate }

// reasonToPassOver returns the note for a file that is meant for another tool, or "" if the file is to be read. A file
// that the user named, or that is in a kpt package, is always read. A strict build, which Render runs, skips no file that
// may hold objects, since Flux or Argo CD would prune what is missing from the output.
func (r *rendering) reasonToPassOver(s *inputFile) string {
	switch {
	case s.Named || s.owner != nil:
		return ""
	case isNamelessConfig(s):
		return noteToolConfig
	case r.strict:
		return ""
	case isForKnownTool(s.file):
		return noteToolConfig
	case workspace.IsHidden(s.Path) && s.file.Foreign:
		return ""
	case s.file.IsTemplate():
		return noteTemplate
	case s.isTestData && !holdsOnly(s.file, isKyvernoPolicy):
		return noteTestData
	case s.file.Foreign && (IsNamedLikeValues(filepath.ToSlash(s.Path)) || hasValuesKeys(s.file) && !IsNamedForOtherTool(s.Path)):
		return noteValues
	case r.isUnusedPatch(s):
		return noteUnusedPatch
	}
	return ""
}

var (
	valuesFile = regexp.MustCompile(`(?i)(?:^|[-._/])values(?:[-._][^/]+|/[^/]+)?\.ya?ml$`)
	// testFile matches the file that makes a folder a test of Kyverno, Chainsaw or kuttl.
	testFile = regexp.MustCompile(`^(?:kyverno-test|chainsaw-test|\d+-(?:assert|errors))\.ya?ml$`)
	// foreignVersion matches an apiVersion that Kubernetes cannot have: Talos's bare v1alpha1, or a number such as
	// ksonnet's 0.1.0.
	foreignVersion = regexp.MustCompile(`^(?:v1alpha1|\d[\d.]*)$`)
)

// IsNamedLikeValues reports whether a path with slashes looks like a Helm values file, as values-prod.yaml and
// values/prod.yaml do.
func IsNamedLikeValues(path string) bool { return valuesFile.MatchString(path) }

var otherToolsFile = regexp.MustCompile(`^(?:(?:serverless|(?:docker-)?compose|cloudbuild|buildspec|azure-pipelines)(?:\.[\w.-]+)?|` +
	`appspec|bitbucket-pipelines|codecov|dependabot|mkdocs|pubspec|pnpm-(?:lock|workspace)|Taskfile)\.ya?ml$`)

// IsNamedForOtherTool reports whether a file has a name that belongs to a tool with no part in Kubernetes, such as
// serverless.yml. Such a file is not Helm values, whatever keys it shares with a chart.
func IsNamedForOtherTool(path string) bool { return otherToolsFile.MatchString(filepath.Base(path)) }

// valuesKeys are top-level keys that many charts have in their values, and that other tools' files seldom have.
var valuesKeys = []string{
	"affinity", "applications", "applicationsets", "extraEnv", "fullnameOverride", "imagePullSecrets", "ingress", "installCRDs",
	"nameOverride", "nodeSelector", "persistence", "podAnnotations", "podSecurityContext", "rbac", "replicaCount",
	"serviceAccount", "serviceMonitor", "tolerations",
}

func hasValuesKeys(file *manifest.File) bool {
	return slices.ContainsFunc(file.Roots(), func(root *manifest.Node) bool {
		return slices.ContainsFunc(valuesKeys, func(key string) bool { return root.Get(key) != nil })
	})
}

func holdsTest(folder *workspace.Folder) bool {
	return slices.ContainsFunc(folder.Children, func(c workspace.Child) bool { return testFile.MatchString(c.Name) })
}

// holdsOnly reports whether a file has objects, and all their kinds pass a test.
func holdsOnly(file *manifest.File, passes func(manifest.GroupKind) bool) bool {
	return len(file.Objects) > 0 && !slices.ContainsFunc(file.Objects, func(object *manifest.Object) bool { return !passes(object.GroupKind()) })
}

// isKyvernoPolicy reports whether a kind is in one of Kyverno's API groups. A Kyverno test often shares its folder with
// the deployed policy that it tests, so a file of such objects is not skipped as test data.
func isKyvernoPolicy(kind manifest.GroupKind) bool {
	return kind.Group == "kyverno.io" || kind.Group == "policies.kyverno.io"
}

// isNamelessConfig reports whether a file is another tool's config, which has apiVersion and kind but no name. It reports
// false if the file could be an object whose author forgot its metadata.
func isNamelessConfig(s *inputFile) bool {
	if s.file.Foreign || len(s.file.Errors) == 0 || len(s.file.Objects) > 0 {
		return false
	}
	documents := s.file.Roots()
	return len(documents) > 0 && !slices.ContainsFunc(documents, func(root *manifest.Node) bool {
		apiVersion := root.Get("apiVersion").Text()
		kind := manifest.KindNamedBy(root)
		switch {
		case root.Kind() != manifest.Map || root.Get("items") != nil || hasMetadata(root):
			return true
		case workspace.IsHidden(s.Path) || kinds.IsToolGroup(kind.Group) || foreignVersion.MatchString(apiVersion) || apiVersion == "" && kind.Kind == "":
			return false
		}
		return root.Get("spec") != nil || !kinds.IsThirdParty(kind) ||
			slices.ContainsFunc(kinds.BuiltIn(), func(row kinds.Row) bool { return row.Kind == kind })
	})
}

// isForKnownTool reports whether a file belongs to a tool whose files only look like manifests. Some of those files lack an
// apiVersion, a kind or a name, and so cannot be read as objects.
func isForKnownTool(file *manifest.File) bool {
	if len(file.Objects) > 0 || file.Foreign {
		return file.Err() == nil && holdsOnly(file, kinds.IsForTool)
	}
	return slices.ContainsFunc(file.Roots(), func(root *manifest.Node) bool {
		isOpenShiftInstallConfig := root.Get("baseDomain") != nil && root.Get("kind") == nil
		return isOpenShiftInstallConfig || kinds.IsForTool(manifest.KindNamedBy(root))
	})
}

// hasMetadata reports whether a document has a metadata key, in any letter case.
func hasMetadata(root *manifest.Node) bool {
	for key := range root.Entries() {
		if strings.EqualFold(key, "metadata") {
			return true
		}
	}
	return false
}

// isUnusedPatch reports whether a file that no kustomization uses looks like a patch. Every object in the file must
// pass a test. An object in the API group "apps", such as a Deployment, passes if it has no spec.selector. Any other object
// passes if it is the target of a patch that lies in the same folder, and that some kustomization uses.
func (r *rendering) isUnusedPatch(s *inputFile) bool {
	if len(s.patches) == 0 || len(s.file.Objects) == 0 {
		return false
	}
	patched := map[manifest.ID]bool{}
	for _, path := range s.patches {
		// Errors are ignored here, since the kustomization's own build reports a patch that cannot be read.
		data, _ := r.files.Read(workspace.Entry{Path: path})
		patches, _ := new(manifest.Lenient).ParseDocuments(path, data)
		for _, patch := range patches {
			patched[patch.ID()] = true
		}
	}
	return !slices.ContainsFunc(s.file.Objects, func(object *manifest.Object) bool {
		if kind := object.GroupKind(); kind.Group == kinds.Deployment.Group {
			return object.Node().Get("spec", "selector") != nil // a workload is whole only with a selector
		}
		return !patched[object.ID()]
	})
}
