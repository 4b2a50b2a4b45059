package kinds

import "github.com/kascade/kascade/internal/manifest"

// ConfigPlace says where a kind names a ConfigMap or Secret for its pods. [Table.ConfigUses] assumes that the pods
// read every data key, even where the manifest names a single key.
type ConfigPlace struct {
	Kind manifest.GroupKind
	// Path leads from the top of the object to the name.
	Path string
}

// ConfigUse is what a pod reads from one ConfigMap, Secret or SecretProviderClass.
type ConfigUse struct {
	Kind manifest.GroupKind
	Name string
	// Keys are the data keys that the pod reads. If Whole is set, it reads them all, and Keys means nothing.
	Keys  []string
	Whole bool
}

func (u *ConfigUse) String() string { return u.Kind.Kind + "/" + u.Name }

// uses has one entry for each ConfigMap, Secret or SecretProviderClass, in the order in which a pod first names them.
type uses struct {
	inOrder []*ConfigUse
	byID    map[manifest.ID]*ConfigUse
}

// ConfigUses returns what the pods of a template read. The order is part of restart-annotator's
// checksum, so it must never change.
func (t Table) ConfigUses(pods Template) []*ConfigUse {
	return t.configUses(pods, func(manifest.Field) bool { return true })
}

// InContainers returns the fields at a path in each container of a pod's spec, with the init containers first. For the
// path "" it returns the containers themselves.
func InContainers(pod manifest.Field, path string) []manifest.Field {
	if path != "" {
		path = "." + path
	}
	return append(pod.All("initContainers[]"+path), pod.All("containers[]"+path)...)
}

// MountedConfigUses is like [Table.ConfigUses], but leaves out the volumes that no container mounts.
func (t Table) MountedConfigUses(pods Template) []*ConfigUse {
	mounted := map[string]bool{}
	for _, name := range InContainers(pods.Spec, "volumeMounts[].name") {
		mounted[name.Node().Text()] = true
	}
	return t.configUses(pods, func(volume manifest.Field) bool { return mounted[volume.Node().Get("name").Text()] })
}

func (t Table) configUses(pods Template, counts func(volume manifest.Field) bool) []*ConfigUse {
	found, pod := uses{byID: map[manifest.ID]*ConfigUse{}}, pods.Spec
	for _, container := range InContainers(pod, "") {
		for _, source := range container.All("envFrom[]") {
			found.add(ConfigMap, source.Get("configMapRef"), "name", "")
			found.add(Secret, source.Get("secretRef"), "name", "")
		}
		for _, source := range container.All("env[].valueFrom") {
			found.add(ConfigMap, source.Get("configMapKeyRef"), "name", "key")
			found.add(Secret, source.Get("secretKeyRef"), "name", "key")
		}
	}
	for _, volume := range pod.All("volumes[]") {
		if !counts(volume) {
			continue
		}
		found.add(ConfigMap, volume.Get("configMap"), "name", "items[].key")
		found.add(Secret, volume.Get("secret"), "secretName", "items[].key")
		for _, source := range volume.All("projected.sources[]") {
			found.add(ConfigMap, source.Get("configMap"), "name", "items[].key")
			found.add(Secret, source.Get("secret"), "name", "items[].key")
		}
		if csi := volume.Node().Get("csi"); csi.Get("volumeAttributes", "secretProviderClass").IsScalar() {
			found.add(SecretProviderClass, volume.Get("csi", "volumeAttributes"), "secretProviderClass", "")
		}
	}
	for _, place := range t.Of(pods.Object().GroupKind()).Config {
		for _, name := range pods.Object().Root().All(place.Path) {
			found.add(place.Kind, name, "", "")
		}
	}
	return found.inOrder
}

// add records one reference. If the reference lists data keys at keysPath, it uses only those; otherwise it uses the whole object.
func (u *uses) add(kind manifest.GroupKind, reference manifest.Field, nameKey, keysPath string) {
	if !reference.Exists() {
		return
	}
	id := manifest.ID{GroupKind: kind, Name: reference.At(nameKey).Text()}
	if id.Name == "" {
		return
	}
	if u.byID[id] == nil {
		u.byID[id] = &ConfigUse{Kind: kind, Name: id.Name}
		u.inOrder = append(u.inOrder, u.byID[id])
	}
	var keys []manifest.Field
	if keysPath != "" {
		keys = reference.All(keysPath)
	}
	entry := u.byID[id]
	entry.Whole = entry.Whole || len(keys) == 0
	for _, key := range keys {
		entry.Keys = append(entry.Keys, key.Text())
	}
}
