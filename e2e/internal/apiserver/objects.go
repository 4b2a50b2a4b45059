package apiserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kascade/kascade/e2e/internal/objects"
)

type typeMeta struct{ apiVersion, kind string }

// resource is an entry of the server's discovery document.
type resource struct {
	Name       string
	Kind       string
	Namespaced bool
}

// Create stores the object in one YAML or JSON document. As with kubectl, YAML
// is read as YAML 1.1, unknown fields are rejected, and the namespace is
// "default" unless the object names one.
func (s *Server) Create(ctx context.Context, manifest []byte) (Response, error) {
	return s.post(ctx, manifest, "?fieldValidation=Strict")
}

// DryRun is like Create, but the server only checks the object and stores nothing.
func (s *Server) DryRun(ctx context.Context, manifest []byte) (Response, error) {
	return s.post(ctx, manifest, "?fieldValidation=Strict&dryRun=All")
}

// MustCreate is Create, and fails the test unless the server stores the object.
func (s *Server) MustCreate(t testing.TB, manifest string) {
	t.Helper()
	response, err := s.Create(t.Context(), []byte(manifest))
	require.NoError(t, err)
	require.True(t, response.OK(), response.Message())
}

// EnsureNamespace creates a namespace. It ignores a refusal, which means that the namespace exists already or that its
// name is invalid. With an invalid name, the server also refuses the object that a test then puts in it.
func (s *Server) EnsureNamespace(t testing.TB, name string) {
	t.Helper()
	_, err := s.Create(t.Context(), fmt.Appendf(nil, "{apiVersion: v1, kind: Namespace, metadata: {name: %q}}", name))
	require.NoError(t, err)
}

// Judge returns the server's answer to a dry run of an object, whether it accepts or rejects.
func (s *Server) Judge(t testing.TB, object objects.Object) Response {
	t.Helper()
	response, err := s.DryRun(t.Context(), []byte(objects.JSON(t, object)))
	require.NoError(t, err)
	return response
}

// GroupPath returns the API path of a group and version, such as "/apis/apps/v1".
func GroupPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

func (s *Server) post(ctx context.Context, manifest []byte, query string) (Response, error) {
	body, err := yaml.YAMLToJSON(manifest)
	if err != nil {
		return Response{}, err
	}
	var object struct {
		APIVersion, Kind string
		Metadata         struct{ Namespace string }
	}
	if err := json.Unmarshal(body, &object); err != nil {
		return Response{}, err
	}
	path, err := s.CollectionPath(ctx, object.APIVersion, object.Kind, object.Metadata.Namespace)
	if err != nil {
		return Response{}, err
	}
	return s.Do(ctx, Request{Method: http.MethodPost, Path: path + query, Body: body})
}

// CollectionPath returns the API path that lists and creates objects of a kind.
// An empty namespace is "default"; a cluster-scoped kind ignores it.
func (s *Server) CollectionPath(ctx context.Context, apiVersion, kind, namespace string) (string, error) {
	path := GroupPath(apiVersion)
	found, err := s.discover(ctx, path, typeMeta{apiVersion, kind})
	if err != nil {
		return "", err
	}
	if found.Namespaced {
		path += "/namespaces/" + url.PathEscape(cmp.Or(namespace, "default"))
	}
	return path + "/" + found.Name, nil
}

// discover finds the resource of a kind. It does not remember that a kind is missing, since a CRD may add it later.
func (s *Server) discover(ctx context.Context, groupPath string, wanted typeMeta) (resource, error) {
	if known, ok := s.resources.Load(wanted); ok {
		return known.(resource), nil
	}
	var group struct{ Resources []resource }
	if err := s.Get(ctx, groupPath, &group); err != nil {
		return resource{}, err
	}
	for _, r := range group.Resources {
		if isSubresource := strings.Contains(r.Name, "/"); r.Kind == wanted.kind && !isSubresource {
			s.resources.Store(wanted, r)
			return r, nil
		}
	}
	return resource{}, fmt.Errorf("the server has no kind %s in %s", wanted.kind, wanted.apiVersion)
}
