package argocd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
)

const (
	apiVersion = "argoproj.io/v1alpha1"
	collection = "/apis/" + apiVersion + "/namespaces/" + Namespace
)

// Apply creates or updates objects, such as Applications and ApplicationSets, in [Namespace].
func (s *Server) Apply(t testing.TB, manifests string) {
	t.Helper()
	s.kubectl(t, "apply", "--server-side", "--filename=-").WithStdin(manifests).MustRun(t)
}

// Operation is how a sync ended.
type Operation struct {
	// Phase is "Succeeded", "Failed", or "Error" if the sync could not begin.
	Phase      string
	Message    string
	SyncResult struct{ Resources []Resource }
}

// Resource is what a sync did to one object or hook.
type Resource struct {
	Kind, Namespace, Name string
	// Status is "Synced", "SyncFailed", "Pruned" or "PruneSkipped".
	Status string
	// HookType is empty for an object that is not a hook.
	HookType string
}

// Sync syncs an Application to its branch's latest commit, with pruning, and waits for the end.
func (s *Server) Sync(t testing.TB, app string) Operation {
	t.Helper()
	path := collection + "/applications/" + app
	var current struct {
		Operation *struct{}
		Spec      struct {
			SyncPolicy struct{ SyncOptions []string }
		}
		Status struct{ OperationState Operation }
	}
	require.NoError(t, s.Cluster.Get(t.Context(), path, &current))
	// The controller reads the sync options from the operation and not from the Application's spec, so they are copied there.
	options := objects.JSON(t, current.Spec.SyncPolicy.SyncOptions)
	s.patch(t, path, fmt.Sprintf(`{"operation": {"sync": {"prune": true, "syncOptions": %s}}, "status": {"operationState": null}}`, options))

	s.daemons.Await(t, func(ctx context.Context) error {
		// These fields are cleared first, since decoding keeps the old value of a field that the response lacks.
		current.Operation, current.Status.OperationState = nil, Operation{}
		if err := s.Cluster.Get(ctx, path, &current); err != nil || current.Operation == nil {
			return err
		}
		return fmt.Errorf("%s is still syncing: %+v", app, current.Status.OperationState)
	})
	return current.Status.OperationState
}

// MustSync is Sync, and fails the test unless the sync succeeds.
func (s *Server) MustSync(t testing.TB, app string) Operation {
	t.Helper()
	operation := s.Sync(t, app)
	require.Equal(t, "Succeeded", operation.Phase, "syncing %s: %s", app, operation.Message)
	return operation
}

// Refresh has the controller look at the latest commit of every Application, and so start their automated syncs.
func (s *Server) Refresh(t testing.TB) {
	t.Helper()
	s.kubectl(t, "annotate", "applications", "--all", "--overwrite", "argocd.argoproj.io/refresh=normal").MustRun(t)
}

// AwaitApplications polls the Applications until areReady returns true for them.
func (s *Server) AwaitApplications(t testing.TB, areReady func(objects.Set) bool) {
	t.Helper()
	s.daemons.Await(t, func(ctx context.Context) error {
		var list struct{ Items objects.Set }
		if err := s.Cluster.Get(ctx, collection+"/applications", &list); err != nil || areReady(list.Items) {
			return err
		}
		var states strings.Builder
		for _, app := range list.Items {
			fmt.Fprintln(&states, app.ID(), app.Text("status", "operationState", "message"), app.Get("status", "conditions"))
		}
		return fmt.Errorf("the Applications are not ready:\n%s", &states)
	})
}

// Generated refreshes an ApplicationSet from its latest commit, and returns the Applications that it then owns.
func (s *Server) Generated(t testing.TB, applicationSet string) objects.Set {
	t.Helper()
	// The controller removes this annotation once it has made, changed and deleted the Applications.
	const refresh = "argocd.argoproj.io/application-set-refresh"
	path := collection + "/applicationsets/" + applicationSet
	s.patch(t, path, fmt.Sprintf(`{"metadata": {"annotations": {%q: "true"}}}`, refresh))
	s.daemons.Await(t, func(ctx context.Context) error {
		var set objects.Object
		if err := s.Cluster.Get(ctx, path, &set); err != nil || set.Get("metadata", "annotations", refresh) == nil {
			return err
		}
		return fmt.Errorf("%s is not refreshed: %v", applicationSet, set.Get("status", "conditions"))
	})

	return slices.DeleteFunc(apiserver.List[objects.Object](t, s.Cluster, collection+"/applications"), func(app objects.Object) bool {
		return app.Text("metadata", "ownerReferences", "0", "name") != applicationSet
	})
}

// Manifests returns the objects that the repo-server makes of an Application's latest commit, or its error.
// The annotation by which Argo CD tracks an object is left out. Argo CD masks the values of Secrets.
func (s *Server) Manifests(t testing.TB, app string) (objects.Set, error) {
	t.Helper()
	var response struct{ Manifests []string }
	var err error
	s.daemons.Await(t, func(ctx context.Context) error {
		// Argo CD denies access to an Application that has not reached its cache yet.
		if err = s.get(ctx, "/api/v1/applications/"+app+"/manifests?noCache=true", &response); errors.Is(err, errDenied) {
			return err
		}
		return nil
	})
	set := objects.Parse(t, strings.Join(response.Manifests, "\n---\n"))
	for _, object := range set {
		object.Drop("annotations", "argocd.argoproj.io/tracking-id")
	}
	return set, err
}

func (s *Server) patch(t testing.TB, path, body string) {
	t.Helper()
	s.Cluster.MustDo(t, apiserver.Request{Method: http.MethodPatch, Path: path, ContentType: "application/merge-patch+json", Body: []byte(body)})
}

var errDenied = errors.New("permission denied")

// get decodes an answer of Argo CD's own API into target.
func (s *Server) get(ctx context.Context, path string, target any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.api.Address()+path, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(response.Body).Decode(target)
	case http.StatusForbidden:
		return errDenied
	}
	var failure struct{ Message string }
	if err := json.NewDecoder(response.Body).Decode(&failure); err != nil {
		return fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return errors.New(failure.Message)
}
