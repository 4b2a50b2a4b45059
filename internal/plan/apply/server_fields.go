package apply

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/record"
)

// serverMetadata drops the metadata that only the server writes.
var serverMetadata = drop("uid", "resourceVersion", "generation", "creationTimestamp",
	"deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink")

// controllerAnnotations are written by kubectl and by Kubernetes' own controllers.
var controllerAnnotations = []string{
	manifest.LastApplied, "deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation",
	"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
	"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner",
	"batch.kubernetes.io/job-tracking",
}

// generatedJobLabels drops the labels that the server makes up for a Job's selector.
var generatedJobLabels = within("metadata", within("labels",
	drop("controller-uid", "batch.kubernetes.io/controller-uid", "job-name", "batch.kubernetes.io/job-name")))

// assigned has, for some kinds, a rewrite that drops the fields of a live object which the cluster most likely filled in.
var assigned = map[manifest.GroupKind]rewrite{
	kinds.PersistentVolumeClaim: within("spec", drop("volumeName", "storageClassName", "dataSourceRef")),
	kinds.PersistentVolume:      within("spec", drop("claimRef")),
	kinds.ServiceAccount:        drop("secrets"),
	kinds.Namespace:             drop("spec"),
	kinds.Pod: within("spec", drop("nodeName", "priority", "preemptionPolicy", "serviceAccount", "serviceAccountName",
		"tolerations", "volumes"), func(spec *manifest.Node) *manifest.Node {
		return withItems(withItems(spec, "containers", drop("volumeMounts")), "initContainers", drop("volumeMounts"))
	}),
}

// authored returns an object without the fields that the cluster and tools add, which leaves what its author wrote.
func authored(root *manifest.Node, kind manifest.GroupKind) *manifest.Node {
	root = within("metadata", serverMetadata, within("annotations", authoredAnnotations))(drop("status", "sops")(root))
	switch {
	case kind == kinds.Namespace:
		return within("metadata", within("labels", drop("kubernetes.io/metadata.name")))(root)
	case kind == kinds.Pod:
		return within("spec", withoutDefaultTolerations)(root)
	case kind == kinds.Job && !root.Get("spec", "manualSelector").IsTrue():
		root = within("spec", within("template", generatedJobLabels))(generatedJobLabels(root))
		if selected := root.Get("spec", "selector", "matchLabels"); selected.Get("controller-uid") != nil || selected.Get("batch.kubernetes.io/controller-uid") != nil {
			return within("spec", drop("selector"))(root)
		}
	}
	return root
}

// withoutDefaultTolerations drops the not-ready and unreachable tolerations that admission adds to a Pod at every write.
func withoutDefaultTolerations(spec *manifest.Node) *manifest.Node {
	if spec.Get("tolerations").Kind() != manifest.List {
		return spec
	}
	var own []*manifest.Node
	for _, toleration := range spec.Get("tolerations").Items() {
		key := toleration.Get("key").Text()
		if toleration.Get("tolerationSeconds").Text() != "300" || key != "node.kubernetes.io/not-ready" && key != "node.kubernetes.io/unreachable" {
			own = append(own, toleration)
		}
	}
	return spec.With("tolerations", manifest.NewList(own...))
}

func authoredAnnotations(annotations *manifest.Node) *manifest.Node {
	var entries []manifest.Entry
	for key, value := range annotations.Entries() {
		if !slices.Contains(controllerAnnotations, key) && !manifest.IsBookkeeping(key) && !record.IsAnnotation(key, value.Text()) {
			entries = append(entries, manifest.Entry{Key: key, Value: value})
		}
	}
	return manifest.NewMap(entries...)
}

// isLive reports whether an object was read from a cluster, as kubectl get prints it.
func isLive(root *manifest.Node) bool {
	metadata := root.Get("metadata")
	return metadata.Get("resourceVersion").Text() != "" || metadata.Get("creationTimestamp").Text() != "" ||
		metadata.Get("managedFields").Len() > 0 || root.Get("status", "phase").Text() != ""
}

// lastApplied returns the manifest from which a live object was made. It reads kubectl's last-applied-configuration
// annotation. Without that annotation, it guesses by dropping the fields that the cluster most likely filled in.
func lastApplied(live *manifest.Object) *manifest.Node {
	if text := strings.TrimSpace(live.Annotation(manifest.LastApplied)); text != "" {
		if recorded, err := manifest.ParseJSON(text); err == nil && recorded.Get("metadata", "name").Text() == live.Name() {
			return recorded
		}
	}
	guess := within("metadata", drop("finalizers", "ownerReferences"))(live.Typed())
	if forget := assigned[live.GroupKind()]; forget != nil {
		return forget(guess)
	}
	return guess
}

// rewrite returns a changed copy of a map.
type rewrite func(value *manifest.Node) *manifest.Node

func drop(keys ...string) rewrite {
	return func(value *manifest.Node) *manifest.Node {
		for _, key := range keys {
			value = value.With(key, nil)
		}
		return value
	}
}

// within returns a rewrite that applies the given rewrites to the map under a key. It does nothing if the key holds no map.
func within(key string, rewrites ...rewrite) rewrite {
	return func(value *manifest.Node) *manifest.Node {
		child := value.Get(key)
		if child.Kind() != manifest.Map {
			return value
		}
		for _, change := range rewrites {
			child = change(child)
		}
		return value.With(key, child)
	}
}

// withItems rewrites each map in the list under a key.
func withItems(value *manifest.Node, key string, change rewrite) *manifest.Node {
	if value.Get(key).Kind() != manifest.List {
		return value
	}
	var items []*manifest.Node
	for _, item := range value.Get(key).Items() {
		if item.Kind() == manifest.Map {
			item = change(item)
		}
		items = append(items, item)
	}
	return value.With(key, manifest.NewList(items...))
}
