package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Need says what goes wrong when the target of a reference is missing.
type Need struct {
	// Failure is a clause that says what happens without the target, such as "new pods cannot start".
	Failure string
	Gravity Gravity
	// OfPods is set if the object's pods need the target, and not the object itself.
	OfPods bool
}

// Gravity says whether something that worked stops when a reference breaks.
type Gravity uint8

// The levels of gravity.
const (
	// Tolerable is for a failure that comes later, or not always.
	Tolerable Gravity = iota
	// GraveIfRenamed is for a reference such as an autoscaler's. If the target is renamed, it silently stops being scaled.
	// If the target is deleted, nothing is lost.
	GraveIfRenamed
	Grave
)

// Part is a data key, a port or a listener of an object. The zero value stands for the object as a whole.
type Part struct {
	Kind PartKind
	// Name is the key, the listener's name, or the port's name or number.
	Name string
}

// PartKind is a kind of Part, as messages name it.
type PartKind string

// The kinds of parts.
const (
	DataKey  PartKind = "key"
	Port     PartKind = "port"
	Listener PartKind = "listener"
)

// ReferencePlace says where a kind names another object.
type ReferencePlace struct {
	// Path leads to the name. "The block" in the comments below is the map that holds the name.
	Path string
	Kind manifest.GroupKind
	// Typed is set if the block may override Kind, with its fields kind and apiVersion, apiGroup or group.
	Typed bool
	// EmptyGroupIsCore is set if group: "" names the core group, as in the Gateway API. Elsewhere, as in a
	// binding's roleRef, an empty group is the same as none, and the target is in the group of Kind.
	EmptyGroupIsCore bool
	// Namespaced is set if the block may give another namespace.
	Namespaced bool
	// Host is set if the name is a host name. It then refers to a Service only in the form NAME or NAME.NAMESPACE.svc.cluster.local.
	Host     bool
	PartKind PartKind
	// Parts are the paths from the block to the names of the parts that are needed.
	Parts []string
	Need  *Need
	// If reports whether a block counts as a reference. A nil If means that every block does.
	If func(block manifest.Field) bool
}

// Reference is a place where an object names another object that it needs, or a key, port or listener of that object.
type Reference struct {
	// Target has no namespace if the manifest gives none.
	Target manifest.ID
	Part   Part
	Need   *Need
	// Field is the field that names the part. For a reference to a whole object, it is the field that names the target.
	Field manifest.Field
}

// References returns the references by which an object needs other objects. It leaves out optional references, and
// references to objects that every cluster has. Each reference to a part comes after a reference to the part's whole object.
func (t Table) References(object *manifest.Object) []Reference {
	row, places := t.Of(object.GroupKind()), referencePlaces[object.GroupKind()]
	if !row.Workload && places == nil {
		return nil
	}
	object = object.Clone() // Reading a malformed field records a fault on the object, which other goroutines may share.
	found := findReferences(nil, object.Root(), places)
	for _, pods := range t.PodTemplates(object) {
		found = append(findReferences(found, pods.Spec, podReferences), mountedKeys(pods.Spec)...)
	}
	for _, config := range row.Config {
		found = findReferences(found, object.Root(), []ReferencePlace{config.reference()})
	}
	return found
}

func findReferences(found []Reference, from manifest.Field, places []ReferencePlace) []Reference {
	for i := range places {
		place := &places[i]
		for _, name := range from.All(place.Path) {
			if name.Node().Text() == "" {
				continue
			}
			block := name.Parent()
			target := place.targetIn(block.Node(), name.Node().Text())
			if target.Name == "" || block.Node().Get("optional").IsTrue() || isInEveryCluster(target) || place.If != nil && !place.If(block) {
				continue
			}
			found = append(found, Reference{Target: target, Need: place.Need, Field: name})
			for _, path := range place.Parts {
				for _, part := range block.All(path) {
					if text := part.Node().Text(); text != "" {
						found = append(found, Reference{Target: target, Part: Part{place.PartKind, text}, Need: place.Need, Field: part})
					}
				}
			}
		}
	}
	return found
}

// mountedKeys returns references to the ConfigMap and Secret keys that containers mount with subPath. If such a key is
// missing, the kubelet mounts an empty folder.
func mountedKeys(pod manifest.Field) (found []Reference) {
	for _, subPath := range InContainers(pod, "volumeMounts[].subPath") {
		key := subPath.Node().Text()
		if key == "" || key == "." || strings.HasPrefix(key, "..") || strings.Contains(key, "/") {
			continue
		}
		for _, volume := range pod.Node().Get("volumes").Items() {
			source, target := volume.Get("configMap"), manifest.ID{GroupKind: ConfigMap, Name: volume.Get("configMap", "name").Text()}
			if source == nil {
				source, target = volume.Get("secret"), manifest.ID{GroupKind: Secret, Name: volume.Get("secret", "secretName").Text()}
			}
			isMounted := volume.Get("name").Text() == subPath.Parent().Node().Get("name").Text()
			if isMounted && target.Name != "" && !isInEveryCluster(target) && source.Get("items").Len() == 0 && !source.Get("optional").IsTrue() {
				found = append(found, Reference{Target: target, Part: Part{DataKey, key}, Need: toMount, Field: subPath})
			}
		}
	}
	return found
}

func (p *ReferencePlace) targetIn(block *manifest.Node, name string) manifest.ID {
	if p.Host {
		return serviceAt(name)
	}
	target := manifest.ID{GroupKind: p.Kind, Name: name}
	if p.Namespaced {
		target.Namespace = block.Get("namespace").Text()
	}
	if !p.Typed {
		return target
	}
	target.Kind = cmp.Or(block.Get("kind").Text(), target.Kind)
	if group := cmp.Or(block.Get("apiGroup"), block.Get("group")); group.Text() != "" || group.IsScalar() && p.EmptyGroupIsCore {
		target.Group = group.Text()
	} else if version := block.Get("apiVersion").Text(); version != "" {
		target.Group = manifest.GroupOf(version)
	}
	return target
}

// serviceDomain ends the full host name of a Service.
const serviceDomain = ".svc.cluster.local"

// HostOf returns the full host name of a Service, such as web.shop.svc.cluster.local.
func HostOf(service manifest.ID) string {
	return service.Name + "." + service.Namespace + serviceDomain
}

// serviceAt returns the Service that a host name stands for, or the zero ID.
func serviceAt(host string) manifest.ID {
	inCluster, isFull := strings.CutSuffix(host, serviceDomain)
	name, namespace, isDotted := strings.Cut(inCluster, ".")
	if isFull != isDotted || strings.Contains(namespace, ".") {
		return manifest.ID{}
	}
	return manifest.ID{GroupKind: Service, Namespace: namespace, Name: name}
}

// inEveryCluster has the names of objects that Kubernetes makes itself, so that a reference to one never breaks.
var inEveryCluster = map[manifest.GroupKind][]string{
	ServiceAccount: {"default"},
	ConfigMap:      {"kube-root-ca.crt"},
	ClusterRole:    {"view", "edit", "admin", "cluster-admin"},
}

func isInEveryCluster(id manifest.ID) bool {
	return slices.Contains(inEveryCluster[id.GroupKind], id.Name)
}

// RefersAcrossNamespaces reports whether objects of a kind can name an object in another namespace.
func RefersAcrossNamespaces(kind manifest.GroupKind) bool {
	return slices.ContainsFunc(referencePlaces[kind], func(place ReferencePlace) bool { return place.Namespaced })
}

// clusterWideTargets are the custom kinds that references name and that have no namespace.
var clusterWideTargets = []manifest.GroupKind{gatewayClass, kind(certManagerGroup, "ClusterIssuer"), kind(externalSecretsGroup, "ClusterSecretStore")}

// TargetOf returns the ID of the object that a reference block names with its fields kind, name, and apiGroup or apiVersion.
// The ID has the given namespace.
func TargetOf(ref *manifest.Node, defaultGroup, namespace string) manifest.ID {
	place := ReferencePlace{Kind: manifest.GroupKind{Group: defaultGroup}, Typed: true}
	target := place.targetIn(ref, ref.Get("name").Text())
	target.Namespace = namespace
	return target
}

// FluxSourceOf returns the ID of the source that a sourceRef or chartRef names. namespace is used if the reference has none.
func FluxSourceOf(ref *manifest.Node, namespace string) manifest.ID {
	return manifest.ID{GroupKind: kind(FluxSourceGroup, ref.Get("kind").Text()), Namespace: cmp.Or(ref.Get("namespace").Text(), namespace), Name: ref.Get("name").Text()}
}

// ResolveTarget is like [Resolve], and also knows some custom kinds that have no namespace.
func ResolveTarget(id manifest.ID, defaultNamespace string) manifest.ID {
	if slices.Contains(clusterWideTargets, id.GroupKind) {
		id.Namespace = ""
		return id
	}
	return Resolve(id, defaultNamespace)
}

// IsClusterWideTarget reports whether a kind has no namespace, so that objects in every namespace can refer to it.
func IsClusterWideTarget(kind manifest.GroupKind) bool {
	return IsClusterScoped(kind) || slices.Contains(clusterWideTargets, kind)
}

// HasReferences reports whether a kind names other objects outside its pod templates.
func HasReferences(kind manifest.GroupKind) bool { return referencePlaces[kind] != nil }
