package argocd_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/argocd"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/reports"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// fate is what a commit does to an object in the cluster.
type fate string

const (
	untouched fate = "untouched"
	created   fate = "created"
	updated   fate = "updated"
	recreated fate = "recreated"
	deleted   fate = "deleted"
	refused   fate = "refused"
	// starved is the fate of a Job that is created before the ConfigMap that it needs.
	starved fate = "starved"
)

// syncCase is one Application with a namespace of its own. In its manifests, <a|b> stands for "a" before the
// commit and for "b" after it.
type syncCase struct {
	name string
	// objects holds the Application's manifests, in YAML's flow style. The test follows the object named "it".
	objects string
	want    fate
	// policy is the Application's syncPolicy. If it is empty, the Application syncs automatically and prunes.
	policy string
	// removed is set if the commit removes the Application itself. finalizer is set if the Application has
	// Argo CD's resources finalizer, which makes Argo CD delete its objects with it.
	removed, finalizer bool
}

// manifest returns one YAML document, with marks as its annotations. The object starts on the line after the
// ---, since kubectl and Argo CD refuse a document that starts on the same line.
func manifest(apiVersion, kind, name, marks, body string) string {
	return strings.Replace(shorthand.Object(apiVersion+" "+kind, name+", annotations: {"+marks+"}", body), "--- ", "---\n", 1)
}

func configMap(marks, body string) string { return manifest("v1", "ConfigMap", "it", marks, body) }

func volumeClaim(marks string) string {
	return manifest("v1", "PersistentVolumeClaim", "it", marks, "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
}

func deployment(marks, label string) string {
	return manifest("apps/v1", "Deployment", "it", marks,
		"spec: {selector: {matchLabels: {app: "+label+"}}, template: {metadata: {labels: {app: "+label+"}}, spec: {containers: [{name: c, image: web}]}}}")
}

// hookWithSettings returns a Job and the ConfigMap that it reads. Both exist only after the commit.
func hookWithSettings(jobMarks, settingsMarks string) string {
	return shorthand.Added(manifest("batch/v1", "Job", "it", jobMarks,
		"spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: migrate, envFrom: [{configMapRef: {name: settings}}]}]}}}") +
		"\n" + manifest("v1", "ConfigMap", "settings", settingsMarks, "data: {a: b}"))
}

const (
	options    = "argocd.argoproj.io/sync-options: "
	replaced   = options + "'Force=true,Replace=true'"
	preSync    = "argocd.argoproj.io/hook: PreSync"
	helmKeeps  = "helm.sh/resource-policy: keep"
	frozenEdit = "immutable: true, data: {a: <b|c>}"
	prunes     = "automated: {prune: true}"
)

var syncCases = []syncCase{
	{name: "pruned", objects: shorthand.Removed(volumeClaim("")), want: deleted},
	{name: "prune-false", objects: shorthand.Removed(volumeClaim(options + "Prune=false")), want: untouched},
	{name: "no-pruning", objects: shorthand.Removed(volumeClaim("")), policy: "automated: {}", want: untouched},
	{name: "helm-keep-is-pruned", objects: shorthand.Removed(volumeClaim(helmKeeps)), want: deleted},
	{name: "flux-mark-is-pruned", objects: shorthand.Removed(volumeClaim("kustomize.toolkit.fluxcd.io/prune: disabled")), want: deleted},
	{name: "delete-false-is-pruned", objects: shorthand.Removed(volumeClaim(options + "Delete=false")), want: deleted},
	{name: "hook-is-not-pruned", objects: shorthand.Removed(configMap(preSync, "")), want: untouched},

	{name: "cascade", objects: volumeClaim(""), removed: true, finalizer: true, want: deleted},
	{name: "no-finalizer", objects: volumeClaim(""), removed: true, want: untouched},
	{name: "cascade-delete-false", objects: volumeClaim(options + "Delete=false"), removed: true, finalizer: true, want: untouched},
	{name: "cascade-helm-keep", objects: volumeClaim(helmKeeps), removed: true, finalizer: true, want: untouched},
	{name: "cascade-prune-false", objects: volumeClaim(options + "Prune=false"), removed: true, finalizer: true, want: deleted},

	{name: "plain-edit", objects: volumeClaim("a: <b|c>"), want: updated},
	{name: "new-selector", objects: deployment("", "<a|b>"), want: refused},
	{name: "replace-alone", objects: deployment(options+"Replace=true", "<a|b>"), want: refused},
	{name: "force-alone", objects: deployment(options+"Force=true", "<a|b>"), want: recreated},
	{name: "force-not-needed", objects: deployment(options+"Force=true, a: <b|c>", "a"), want: updated},
	{name: "force-server-side", objects: deployment(options+"'<|Force=true,>ServerSideApply=true'", "a"), want: refused},
	{name: "force-replace", objects: volumeClaim(replaced + ", a: <b|c>"), want: recreated},
	{name: "force-replace-unchanged", objects: volumeClaim(replaced), want: recreated},
	{name: "force-replace-skipped", objects: volumeClaim(replaced), policy: prunes + ", syncOptions: [ApplyOutOfSyncOnly=true]", want: untouched},

	{name: "hook-renewed", objects: configMap(preSync, frozenEdit), want: recreated},
	{name: "hook-stays", objects: configMap(preSync+", argocd.argoproj.io/hook-delete-policy: HookFailed", frozenEdit), want: refused},
	{name: "helm-hook-renewed", objects: configMap("helm.sh/hook: pre-install", frozenEdit), want: recreated},
	{name: "hook-skip", objects: configMap("<|argocd.argoproj.io/hook: Skip>", frozenEdit), want: untouched},
	{name: "helm-test", objects: shorthand.Added(configMap("helm.sh/hook: test", "")), want: untouched},
	{name: "hook-needs-later", objects: hookWithSettings(preSync, ""), want: starved},
	{name: "wave-needs-later", objects: hookWithSettings("argocd.argoproj.io/sync-wave: '-1'", ""), want: starved},
	{name: "hook-needs-earlier", objects: hookWithSettings(preSync, preSync+", argocd.argoproj.io/sync-wave: '-1'"), want: created},
}

// All the cases are in one commit, which Argo CD syncs by each Application's own policy.
func TestPlanPredictsWhatASyncDoes(t *testing.T) {
	cluster := apiserver.Start(t, apiserver.Options{Controllers: []string{"garbagecollector", "pvc-protection"}})
	dir := t.TempDir()
	writeCases(t, dir, shorthand.Before)
	s := site{argocd.Start(t, cluster, argocd.Options{}), argocd.NewRepository(t, dir)}
	const watched = "configmaps,persistentvolumeclaims,deployments,jobs"

	var namespaces strings.Builder
	for _, c := range syncCases {
		fmt.Fprintln(&namespaces, manifest("v1", "Namespace", c.name, "", ""))
	}
	s.Apply(t, namespaces.String()+testfile.Read(t, dir, "root.yaml"))
	s.AwaitApplications(t, func(apps objects.Set) bool {
		return len(apps) > len(syncCases) && !slices.ContainsFunc(apps, func(app objects.Object) bool { return phaseOf(app) != "Succeeded" })
	})
	before := s.live(t, watched)

	writeCases(t, dir, shorthand.After)
	predictions := predict(t, dir)
	s.Commit(t)
	s.Refresh(t)
	var applications objects.Set
	head := s.Head(t)
	s.AwaitApplications(t, func(apps objects.Set) bool {
		applications = apps
		return !slices.ContainsFunc(syncCases, func(c syncCase) bool { return !c.isSettled(lookUp(apps, argocd.Namespace, c.name), head) })
	})
	after := s.live(t, watched)

	for _, c := range syncCases {
		t.Run(c.name, func(t *testing.T) {
			app := lookUp(applications, argocd.Namespace, c.name)
			assert.Equal(t, c.want, observe(c.name, before, after, app), "Argo CD: %v", app.Get("status", "operationState", "message"))
			assert.Equal(t, c.want, predictedFate(predictions[c.name]), "kascade: %+v", predictions[c.name])
			if strings.Contains(c.objects, "PersistentVolumeClaim") {
				assert.Equal(t, c.want == deleted || c.want == recreated, slices.Contains(predictions[c.name].Risks, "data-loss"))
			}
		})
	}
}

// writeCases writes the repository as it is on one side of the commit. One Application deploys the others.
func writeCases(t *testing.T, dir string, side shorthand.Side) {
	t.Helper()
	write := func(file, text string) {
		testfile.Write(t, filepath.Join(dir, file), side.Of(text)+"\n")
	}
	var applications []string
	for _, c := range syncCases {
		if c.removed && side == shorthand.After {
			require.NoError(t, os.RemoveAll(filepath.Join(dir, c.name)))
			continue
		}
		// A change to a hook alone starts no sync, so an ordinary object changes too.
		write(c.name+"/objects.yaml", c.objects+"\n"+manifest("v1", "ConfigMap", "clock", "", "data: {time: <early|late>}"))
		applications = append(applications, c.application(dir, c.name))
	}
	write("applications/all.yaml", strings.Join(applications, "\n"))
	write("root.yaml", syncCase{name: "applications"}.application(dir, argocd.Namespace))
}

func (c syncCase) application(dir, namespace string) string {
	finalizers, policy := "", cmp.Or(c.policy, prunes)
	if c.finalizer {
		finalizers = ", finalizers: [resources-finalizer.argocd.argoproj.io]"
	}
	return manifest("argoproj.io/v1alpha1", "Application", c.name+", namespace: "+argocd.Namespace+finalizers, "", fmt.Sprintf(
		"spec: {project: default, source: {repoURL: %q, path: %s}, destination: {name: in-cluster, namespace: %s}, syncPolicy: {%s, retry: {limit: 0}}}",
		argocd.Repository{Dir: dir}.URL(), c.name, namespace, policy))
}

func phaseOf(app objects.Object) string { return app.Text("status", "operationState", "phase") }

// isSettled reports whether Argo CD has finished with the case's Application at a commit. A sync that is
// waiting for the Job counts as finished, since the cluster has no node to run the Job.
func (c syncCase) isSettled(app objects.Object, commit string) bool {
	if c.removed {
		return app == nil
	}
	isWaiting := strings.Contains(app.Text("status", "operationState", "message"), "batch/Job/it")
	return app.Text("status", "operationState", "syncResult", "revision") == commit && (phaseOf(app) != "Running" || isWaiting)
}

func lookUp(set objects.Set, namespace, name string) objects.Object {
	for _, object := range set {
		if object.Text("metadata", "namespace") == namespace && object.Text("metadata", "name") == name {
			return object
		}
	}
	return nil
}

func observe(namespace string, before, after objects.Set, app objects.Object) fate {
	was, is := lookUp(before, namespace, "it"), lookUp(after, namespace, "it")
	isSame := func(key string) bool { return was.Text("metadata", key) == is.Text("metadata", key) }
	switch {
	case phaseOf(app) == "Failed" && (isSame("resourceVersion") || is == nil): // The policy HookFailed deletes a hook that is refused.
		return refused
	case isSame("resourceVersion"):
		return untouched
	case is == nil || is.Get("metadata", "deletionTimestamp") != nil:
		return deleted
	case is.Text("kind") == "Job" && lookUp(after, namespace, "settings") == nil:
		return starved
	case was == nil:
		return created
	case isSame("uid"):
		return updated
	default:
		return recreated
	}
}

// predict runs kascade plan, and returns the change that it predicts for each object named "it", by namespace.
func predict(t *testing.T, dir string) map[string]reports.Change {
	t.Helper()
	byNamespace := map[string]reports.Change{}
	for _, p := range reports.Plan(t, dir, "--base=HEAD", "--fail-on=unknown") {
		if p.Resource.Name == "it" {
			byNamespace[p.Resource.Namespace] = p
		}
	}
	return byNamespace
}

func predictedFate(p reports.Change) fate {
	switch {
	case p.Effect == "" || p.Orphaned || p.Unapplied:
		return untouched
	case p.Recreated:
		return recreated
	case p.Effect == "create" && slices.Contains(p.Risks, "outage"):
		return starved
	default:
		return map[string]fate{"rejected": refused, "delete": deleted, "create": created, "update": updated}[p.Effect]
	}
}
