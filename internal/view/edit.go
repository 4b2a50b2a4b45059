package view

import (
	"slices"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/redact"
)

// Set asks for a field to have a value. shown is that field in the copy that [View.Copy] returned. The edit goes to the
// real object.
func (v *View) Set(parent krm.Parent, shown manifest.Field, value *manifest.Node) {
	if field, allowed := v.allow(shown, value, shown.Node()); allowed {
		v.run.WriteTyped(parent, field, value)
	}
}

// Append asks for a list to hold an item. shown is that list in the copy that [View.Copy] returned. The edit goes to
// the real object.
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

// listKeys holds the lists in a pod spec whose items are identified by one field, and gives that field. If two items
// have the same key, Kubernetes either refuses the object or lets the later item win.
var listKeys = map[string]string{
	"containers": "name", "initContainers": "name", "env": "name", "volumes": "name", "volumeMounts": "mountPath",
	"volumeDevices": "devicePath", "imagePullSecrets": "name", "resourceClaims": "name", "schedulingGates": "name",
	"sysctls": "name", "hostAliases": "ip",
}

// sameKey returns the item of the list that has the same identifying field as the given item, if any. key is the name
// of that field, such as mountPath.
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

// allow returns the field of the real object that an edit goes to, or reports why the edit is refused. replaced is the
// value that the edit overwrites, or nil. The undo record holds both value and replaced, so neither may be Secret data.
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
