// Package api reads Argo CD's own objects as Argo CD does: the fields of an Application that decide what it deploys, the
// patches to those fields, and the Secrets that register clusters.
package api

import (
	"encoding/json"
	"errors"
	"strings"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
)

// ResourcesFinalizer makes Argo CD delete an Application's objects along with it.
const ResourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// Spec is an Application's spec.
type Spec struct {
	Project        string      `json:"project"`
	Destination    Destination `json:"destination"`
	Source         *Source     `json:"source"`
	Sources        []Source    `json:"sources"`
	SourceHydrator *struct {
		DrySource *Source `json:"drySource"`
	} `json:"sourceHydrator"`
	SyncPolicy        SyncPolicy          `json:"syncPolicy"`
	IgnoreDifferences []IgnoreDifferences `json:"ignoreDifferences"`
}

// Destination names a cluster by its server or by its name.
type Destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// SyncPolicy says when and how an Application is synced.
type SyncPolicy struct {
	Automated *struct {
		Enabled    *bool `json:"enabled"`
		Prune      bool  `json:"prune"`
		AllowEmpty bool  `json:"allowEmpty"`
	} `json:"automated"`
	SyncOptions []string `json:"syncOptions"`
}

// IsAutomated reports whether Argo CD syncs the Application without being asked.
func (p SyncPolicy) IsAutomated() bool {
	return p.Automated != nil && (p.Automated.Enabled == nil || *p.Automated.Enabled)
}

// IgnoreDifferences lists fields whose differences start no sync.
type IgnoreDifferences struct {
	Group             string   `json:"group"`
	Kind              string   `json:"kind"`
	Namespace         string   `json:"namespace"`
	Name              string   `json:"name"`
	JSONPointers      []string `json:"jsonPointers"`
	JQPathExpressions []string `json:"jqPathExpressions"`
}

// AllSources returns the sources that the Application deploys. If there is a sourceHydrator, the result is its dry source,
// since the branch that Argo CD syncs is made from the dry source.
func (s Spec) AllSources() []Source {
	switch {
	case s.SourceHydrator != nil && s.SourceHydrator.DrySource != nil:
		return []Source{*s.SourceHydrator.DrySource}
	case len(s.Sources) == 0 && s.Source != nil:
		return []Source{*s.Source}
	}
	return s.Sources
}

// Decode decodes a node as the API server does: letter case counts, and unknown fields are dropped. A nil node gives the
// zero value. The error quotes no value from the input.
func Decode[T any](node *manifest.Node) (value T, err error) {
	if node == nil {
		return value, nil
	}
	err = kubejson.Unmarshal(node.JSON(), &value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		got, _, _ := strings.Cut(mismatch.Value, " ")
		field := strings.TrimSpace("the field " + mismatch.Field)
		return value, diag.Errorf("%s has the wrong type (%s); correct it, and quote a number or boolean that is meant as text", field, got)
	}
	return value, err
}
