package api

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/source/deploy"
	"github.com/kascade/kascade/internal/source/remote"
)

// Source is a folder or chart, and the settings of the tool that builds it.
type Source struct {
	RepoURL        string `json:"repoURL,omitempty"`
	TargetRevision string `json:"targetRevision,omitempty"`
	Path           string `json:"path,omitempty"`
	Chart          string `json:"chart,omitempty"`
	// Ref is the name by which other sources take values files from this one.
	Ref string `json:"ref,omitempty"`

	Directory *Directory `json:"directory,omitempty"`
	Kustomize *Kustomize `json:"kustomize,omitempty"`
	Helm      *Helm      `json:"helm,omitempty"`
	Plugin    *Plugin    `json:"plugin,omitempty"`
}

// Directory has the settings for a folder of plain manifests and Jsonnet.
type Directory struct {
	Recurse                bool    `json:"recurse,omitempty"`
	Include                string  `json:"include,omitempty"`
	Exclude                string  `json:"exclude,omitempty"`
	DisableExtensionFilter bool    `json:"disableExtensionFilter,omitempty"`
	Jsonnet                Jsonnet `json:"jsonnet,omitzero"`
}

// Jsonnet has the arguments of a folder's Jsonnet files.
type Jsonnet struct {
	ExtVars []JsonnetVar `json:"extVars,omitempty"`
	TLAs    []JsonnetVar `json:"tlas,omitempty"`
	Libs    []string     `json:"libs,omitempty"`
}

// JsonnetVar is an external variable or a top-level argument.
type JsonnetVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code,omitempty"`
}

// Kustomize has the edits that Argo CD makes to a kustomization.
type Kustomize struct {
	Version                   string            `json:"version,omitempty"`
	Namespace                 string            `json:"namespace,omitempty"`
	NamePrefix                string            `json:"namePrefix,omitempty"`
	NameSuffix                string            `json:"nameSuffix,omitempty"`
	Images                    []string          `json:"images,omitempty"`
	Replicas                  []Replicas        `json:"replicas,omitempty"`
	CommonLabels              map[string]string `json:"commonLabels,omitempty"`
	ForceCommonLabels         bool              `json:"forceCommonLabels,omitempty"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector,omitempty"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates,omitempty"`
	CommonAnnotations         map[string]string `json:"commonAnnotations,omitempty"`
	ForceCommonAnnotations    bool              `json:"forceCommonAnnotations,omitempty"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst,omitempty"`
	Patches                   []types.Patch     `json:"patches,omitempty"`
	Components                []string          `json:"components,omitempty"`
	KubeVersion               string            `json:"kubeVersion,omitempty"`
	APIVersions               []string          `json:"apiVersions,omitempty"`
	IgnoreMissingComponents   bool              `json:"ignoreMissingComponents,omitempty"`
}

// Replicas sets the replica count of the workloads that have the given name.
type Replicas struct {
	Name  string             `json:"name"`
	Count intstr.IntOrString `json:"count"`
}

// Helm has the arguments of helm template.
type Helm struct {
	Version                 string          `json:"version,omitempty"`
	ReleaseName             string          `json:"releaseName,omitempty"`
	Namespace               string          `json:"namespace,omitempty"`
	ValueFiles              []string        `json:"valueFiles,omitempty"`
	IgnoreMissingValueFiles bool            `json:"ignoreMissingValueFiles,omitempty"`
	Values                  string          `json:"values,omitempty"`
	ValuesObject            *manifest.Node  `json:"valuesObject,omitempty"`
	Parameters              []Parameter     `json:"parameters,omitempty"`
	FileParameters          []FileParameter `json:"fileParameters,omitempty"`
	KubeVersion             string          `json:"kubeVersion,omitempty"`
	APIVersions             []string        `json:"apiVersions,omitempty"`
	SkipCrds                bool            `json:"skipCrds,omitempty"`
	SkipSchemaValidation    bool            `json:"skipSchemaValidation,omitempty"`
}

// Parameter is an argument of --set or --set-string.
type Parameter struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	ForceString bool   `json:"forceString,omitempty"`
}

// FileParameter is an argument of --set-file.
type FileParameter struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Plugin names a Config Management Plugin. If Name is empty, Argo CD asks each plugin whether it handles the source.
type Plugin struct {
	Name       string           `json:"name,omitempty"`
	Env        *manifest.Node   `json:"env,omitempty"`
	Parameters []*manifest.Node `json:"parameters,omitempty"`
}

// Normalized drops a directory, kustomize or helm block that sets nothing, as Argo CD does, so that the block does not
// choose the tool. An empty plugin block stays.
func (s Source) Normalized() Source {
	s.Directory, s.Kustomize, s.Helm = nilIfEmpty(s.Directory), nilIfEmpty(s.Kustomize), nilIfEmpty(s.Helm)
	return s
}

func nilIfEmpty[T any](block *T) *T {
	if data, _ := json.Marshal(block); string(data) == "{}" {
		return nil
	}
	return block
}

// OnlyLendsFiles reports whether the source deploys nothing, and is listed only so that other sources can use its values
// files through its Ref.
func (s Source) OnlyLendsFiles() bool {
	return s.Ref != "" && s.Path == "" && s.Chart == "" && !s.isOCI()
}

func (s Source) isOCI() bool { return strings.HasPrefix(s.RepoURL, "oci://") }

// Location returns where the source's folder or chart is.
func (s Source) Location() deploy.Location {
	ref := remote.Ref{Kind: remote.Git, URL: s.RepoURL, Version: s.TargetRevision}
	switch {
	case s.isOCI():
		// The URL names the whole artifact, and Argo CD ignores the field chart.
		ref.Kind = remote.OCI
	case s.Chart != "":
		if ref.Kind, ref.Name = remote.Chart, s.Chart; !strings.Contains(ref.URL, "://") {
			ref.URL = "oci://" + ref.URL // Argo CD writes a registry of charts with no scheme
		}
		return deploy.Location{Ref: ref}
	case ref.Version == "HEAD":
		ref.Version = ""
	}
	return deploy.Location{Ref: ref, Path: s.Path}
}

// Lender finds the source that a values file is taken from. For $values/prod.yaml, it returns the source with ref: values,
// and the path prod.yaml.
func Lender(sources []Source, file string) (lender Source, path string, found bool) {
	name, path, _ := strings.Cut(file, "/")
	for _, source := range sources {
		if source.Ref != "" && name == "$"+source.Ref {
			return source, path, true
		}
	}
	return Source{}, "", false
}
