package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/e2e/internal/apiserver"
	"github.com/kascade/kascade/e2e/internal/objects"
	"github.com/kascade/kascade/e2e/internal/slips"
	"github.com/kascade/kascade/e2e/internal/tools"
	"github.com/kascade/kascade/internal/fixture/testfile"
)

// cluster applies both sides of each [pair] with kubectl, and reports what the server did.
type cluster struct {
	*apiserver.Server
	isServerSide bool
}

// outcome is what the server did with a pair.
type outcome struct {
	refused bool
	// before and after are the object as the server stored it, before and after the update.
	before, after object
}

func startCluster(t *testing.T, suites []suite, controllers ...string) cluster {
	t.Helper()
	c := cluster{Server: apiserver.Start(t, apiserver.Options{Controllers: controllers})}
	var setting []object
	for _, s := range suites {
		namespace := object{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": slips.NamespaceOf(s.Manifest)}}
		setting = append(append(setting, namespace), s.Given...)
	}
	c.mustApply(t, setting)
	c.settle(t, setting)
	return c
}

// apply prepares a run of kubectl apply. It passes --openapi-patch=false, or kubectl would read the server's schema again for every object.
func (c cluster) apply(t *testing.T, manifests ...object) tools.Command {
	t.Helper()
	// Each object gets its own file, since kubectl skips the rest of a file after an object that it cannot read.
	dir := t.TempDir()
	for i, o := range manifests {
		testfile.Write(t, fmt.Sprintf("%s/%05d.json", dir, i), objects.JSON(t, o))
	}
	return c.Kubectl(t, "apply", fmt.Sprint("--server-side=", c.isServerSide), "--validate=false", "--openapi-patch=false", "--output=name", "-f", dir)
}

// applied applies the manifests, and returns the names of the objects for which that worked. A refused object
// does not stop the others.
func (c cluster) applied(t *testing.T, manifests []object, isStrict bool) map[string]bool {
	t.Helper()
	const panicked = 2
	names := map[string]bool{}
	for len(manifests) > 0 {
		command, last := c.apply(t, manifests...), ""
		if isStrict {
			command.Args = append(command.Args, "--validate=strict")
		}
		result := command.Run(t)
		for line := range strings.Lines(result.Stdout) {
			_, last, _ = strings.Cut(strings.TrimSpace(line), "/")
			names[last] = true
		}
		if result.ExitCode != panicked {
			break
		}
		// kubectl crashes on some merge keys of a wrong type. The object after the last one that it applied
		// either crashed it or was refused, so the next run starts beyond that object.
		manifests = manifests[slices.IndexFunc(manifests, func(o object) bool { return objects.Text(o, "metadata", "name") == last })+2:]
	}
	return names
}

func (c cluster) mustApply(t *testing.T, manifests []object) {
	t.Helper()
	if len(manifests) > 0 {
		c.apply(t, manifests...).MustRun(t)
	}
}

// try applies the after side of each pair, and returns the outcomes. The before sides must be stored already.
func (c cluster) try(t *testing.T, pairs []pair) []outcome {
	t.Helper()
	before, _ := sidesOf(pairs)
	c.settle(t, before)
	outcomes, after := make([]outcome, len(pairs)), map[bool][]object{}
	for i, p := range pairs {
		outcomes[i].before, after[p.hasUnknownField] = c.stored(t, p.before), append(after[p.hasUnknownField], p.after)
	}
	// Strict validation, which is kubectl's default, is slow and matters only for unknown fields. Only the
	// pairs that may have such a field use it.
	applied := c.applied(t, after[false], false)
	maps.Copy(applied, c.applied(t, after[true], true))
	for i, p := range pairs {
		if outcomes[i].refused = !applied[p.name()]; !outcomes[i].refused {
			outcomes[i].after = c.stored(t, p.before)
		}
	}
	return outcomes
}

// reason applies a refused update again, and returns the server's message.
func (c cluster) reason(t *testing.T, p pair) string {
	t.Helper()
	return c.apply(t, p.after).Run(t).Stderr
}

func (c cluster) stored(t *testing.T, manifest object) (stored object) {
	t.Helper()
	o := objects.Object(manifest)
	path, err := c.CollectionPath(t.Context(), o.Text("apiVersion"), o.Text("kind"), o.Text("metadata", "namespace"))
	require.NoError(t, err)
	require.NoError(t, c.Get(t.Context(), path+"/"+o.Text("metadata", "name"), &stored))
	return stored
}

// settle waits until the PersistentVolumeClaims among the manifests are bound, and the CRDs are established.
// Until then, the server validates updates to them by other rules.
func (c cluster) settle(t *testing.T, manifests []object) {
	t.Helper()
	var volumes []object
	for _, manifest := range manifests {
		if objects.Text(manifest, "kind") == "PersistentVolumeClaim" {
			volumes = append(volumes, volumeFor(c.stored(t, manifest)))
		}
	}
	c.mustApply(t, volumes)
	for _, manifest := range manifests {
		if isSettled := settled[objects.Text(manifest, "kind")]; isSettled != nil {
			c.await(t, manifest, isSettled)
		}
	}
}

func (c cluster) await(t *testing.T, manifest object, isReady func(stored object) bool) {
	t.Helper()
	c.Await(t, func(context.Context) error {
		if stored := c.stored(t, manifest); !isReady(stored) {
			return fmt.Errorf("still waiting for %s", objects.JSON(t, stored))
		}
		return nil
	})
}

// settled maps each kind that is not ready at once to the function that tells when it is.
var settled = map[string]func(stored object) bool{
	"PersistentVolumeClaim": func(claim object) bool { return objects.Text(claim, "status", "phase") == "Bound" },
	"CustomResourceDefinition": func(definition object) bool {
		conditions, _ := objects.Get(definition, "status", "conditions").([]any)
		return slices.ContainsFunc(conditions, func(c any) bool {
			return objects.Text(c, "type") == "Established" && objects.Text(c, "status") == "True"
		})
	},
}

// volumeFor returns a volume that is reserved for a claim.
func volumeFor(claim object) object {
	name := objects.Text(claim, "metadata", "name")
	spec := object{
		"capacity": objects.Get(claim, "spec", "resources", "requests"),
		"claimRef": object{"name": name, "namespace": objects.Text(claim, "metadata", "namespace")},
		"csi":      object{"driver": "disk.example.com", "volumeHandle": name},
	}
	for _, key := range []string{"accessModes", "storageClassName", "volumeMode", "volumeAttributesClassName"} {
		spec[key] = objects.Get(claim, "spec", key)
	}
	metadata := object{"name": cmp.Or(objects.Text(claim, "spec", "volumeName"), name+"-volume")}
	return object{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": metadata, "spec": spec}
}

// restarted reports whether the update changed the stored pod template of a workload that then replaces its
// pods. A workload that is paused, or whose update strategy is OnDelete, does not replace them.
func (o outcome) restarted() bool {
	rolls := slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, objects.Text(o.after, "kind")) &&
		objects.Get(o.after, "spec", "paused") != true && objects.Text(o.after, "spec", "updateStrategy", "type") != "OnDelete"
	return rolls && !reflect.DeepEqual(objects.Get(o.before, "spec", "template"), objects.Get(o.after, "spec", "template"))
}

// changed reports whether the update changed the stored object. It ignores the fields that the server and
// kubectl maintain, such as resourceVersion.
func (o outcome) changed() bool {
	content := func(stored any) any {
		for _, path := range [][]string{
			{"status"}, {"metadata", "resourceVersion"}, {"metadata", "generation"}, {"metadata", "managedFields"},
			{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
			{"metadata", "annotations", "deprecated.daemonset.template.generation"},
		} {
			stored = replaced(stored, path, nil)
		}
		return stored
	}
	return !reflect.DeepEqual(content(o.before), content(o.after))
}

func sidesOf(pairs []pair) (before, after []object) {
	for _, p := range pairs {
		before, after = append(before, p.before), append(after, p.after)
	}
	return before, after
}

func writeStream(t *testing.T, manifests []object) string {
	t.Helper()
	path := t.TempDir() + "/objects.yaml"
	testfile.Write(t, path, objects.Stream(t, manifests))
	return path
}
