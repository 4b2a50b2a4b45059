package kinds

import "strings"

// This file has the places that the rows of several operators share.

// Some operators copy an object's own metadata to its pods, so that metadata acts as a pod template. ownLabels is for an
// operator that copies only labels, and ownMetadata for one that copies annotations too.
var (
	ownLabels   = TemplatePlace{Makes: Pods, Metadata: "metadata", Labels: "labels", Access: ReadOnly}
	ownMetadata = PodMetadataAt("", "metadata").with(ReadOnly)
)

// overrideAt returns the place of a partial pod template that an operator merges into the template that it builds. Such a
// template is valid with only metadata, so functions create it if the block at path lacks it.
func overrideAt(path, template string) TemplatePlace {
	return PodMetadataAt(path, template+".metadata").withSpec(template + ".spec")
}

// podAnnotationsAt returns the place of a podAnnotations map, for a kind that has no map for its pods' labels.
func podAnnotationsAt(path string) TemplatePlace {
	return TemplatePlace{Makes: Pods, Path: path, Annotations: "podAnnotations"}
}

func (p TemplatePlace) unless(path string) TemplatePlace {
	p.Unless = path
	return p
}

// PodFieldsAt returns the paths of the usual pod settings, such as image and resources, in a block that mixes them with an
// operator's own settings.
func PodFieldsAt(block string) []string {
	return Under(strings.ReplaceAll(block, "[]", ".*"), "image", "resources", "containers", "initContainers", "volumes", "volumeMounts",
		"affinity", "tolerations", "nodeSelector", "topologySpreadConstraints", "priorityClassName", "securityContext")
}

// envFromAt returns the places in a list like a container's envFrom.
func envFromAt(list string) []ConfigPlace {
	return []ConfigPlace{{Kind: ConfigMap, Path: list + "[].configMapRef.name"}, {Kind: Secret, Path: list + "[].secretRef.name"}}
}

// envAt returns the places in a list like a container's env.
func envAt(list string) []ConfigPlace {
	return []ConfigPlace{
		{Kind: ConfigMap, Path: list + "[].valueFrom.configMapKeyRef.name"}, {Kind: Secret, Path: list + "[].valueFrom.secretKeyRef.name"},
	}
}

// mountedAt returns the places in a block's lists of the ConfigMaps and Secrets to mount.
func mountedAt(block string) []ConfigPlace {
	return []ConfigPlace{{Kind: ConfigMap, Path: block + ".configMaps[]"}, {Kind: Secret, Path: block + ".secrets[]"}}
}

// Under returns the paths of some fields of one block. For example, Under("spec", "a", "b") returns spec.a and spec.b.
func Under(block string, fields ...string) []string { return Prefixed(block+".", fields...) }

// Prefixed returns each of some paths or keys with a prefix before it.
func Prefixed(prefix string, names ...string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = prefix + name
	}
	return all
}
