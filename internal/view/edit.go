package view

import (
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

// Set asks for a field of a copy to have a value.
func (v *View) Set(parent krm.Parent, shown manifest.Field, value *manifest.Node) {
	if field, allowed := v.allow(shown, value, shown.Node()); allowed {
		v.run.WriteTyped(parent, field, value)
	}
}

// Append asks for a list of a copy to hold an item.
func (v *View) Append(parent krm.Parent, shown manifest.Field, item *manifest.Node) {
	list, allowed := v.allow(shown, item, nil)
	if !allowed {
		return
	}
	if existing, key := sameKey(shown, item); existing.Exists() && !manifest.Equal(existing.Node(), item) {
		v.run.Warnf(v.Locate(existing), "stays, although %s asks for another item with this %s; remove it to get that one", parent, key)
		return
	}
	v.run.Append(parent, list, item)
}

// listKeys has the field that identifies an item in each list of a pod spec. Given two items with one key,
// Kubernetes refuses the object, or lets the later one win.
var listKeys = map[string]string{
	"containers": "name", "initContainers": "name", "env": "name", "volumes": "name", "volumeMounts": "mountPath",
	"volumeDevices": "devicePath", "imagePullSecrets": "name", "resourceClaims": "name", "schedulingGates": "name",
	"sysctls": "name", "hostAliases": "ip",
}

// sameKey returns the item of a list that Kubernetes would take for the given one, if any, and the key that they share.
func sameKey(list manifest.Field, item *manifest.Node) (existing manifest.Field, key string) {
	key = listKeys[list.Last().Key]
	if key == "" || item.Get(key).Text() == "" {
		return existing, key
	}
	for _, other := range list.Items() {
		if other.Node().Get(key).Text() == item.Get(key).Text() {
			existing = other
		}
	}
	return existing, key
}

// holdsRecords lists the fields that must not be replaced whole, since the records and the hosts' annotations are inside them.
var holdsRecords = []string{"", "metadata", "metadata.annotations"}

// allow returns the field of the real object that an edit goes to, or reports why the edit is refused. The record would
// hold both the new value and the replaced one, which may be nil, so neither may be Secret data.
func (v *View) allow(shown manifest.Field, value, replaced *manifest.Node) (field manifest.Field, allowed bool) {
	if !v.run.MayEdit(v.originals[shown.Object()]) {
		return field, false
	}
	switch field = v.Locate(shown); {
	case !v.run.Mutates():
		v.run.Errorf(field, "not edited, since the function is a validator; to edit, its spec must embed sdk.Mutation")
	case slices.Contains(holdsRecords, field.Path().String()):
		v.run.Errorf(field, "cannot be replaced as a whole; the function must set the keys in it one by one")
	case redact.IsSecret(field, value) || redact.IsSecret(field, replaced):
		v.run.Errorf(field, "not edited, since the record would show Secret data; the function must leave it alone")
	case manifest.HoldsCiphertext(string(value.JSON())):
		v.run.Errorf(field, "the value for it is encrypted; decrypt the object that it comes from before rendering")
	default:
		return field, true
	}
	return field, false
}
