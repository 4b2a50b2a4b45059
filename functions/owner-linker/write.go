package ownerlinker

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reason"
)

const checksumAnnotation = krm.AnnotationPrefix + "owner-checksum"

func checksumField(child *manifest.Object) manifest.Field {
	return child.Get("metadata", "annotations", checksumAnnotation)
}

func ownerReferences(child *manifest.Object) manifest.Field {
	return child.Get("metadata", "ownerReferences")
}

// link writes the label, the checksum and, if the owner has a uid, the ownerReference of a child that has exactly one
// owner.
func (l *linker) link(child *manifest.Object, rule Rule, m match) {
	o := m.owners[0]
	if o.object == nil {
		l.linkToExternal(child, rule, o.id.Name)
		return
	}
	parent := krm.ParentOf(o.object)
	l.run.TakeOver(parent, child)
	l.writeLabel(parent, child, rule, o.id.Name)
	if l.checksums[o.object] == "" {
		l.checksums[o.object] = checksum(o.object)
	}
	l.run.WriteString(parent, checksumField(child), l.checksums[o.object])

	var uid string
	if field := o.object.Get("metadata", "uid"); !field.IsCiphertext() {
		uid = field.Text()
	}
	for _, reference := range m.references {
		l.checkUID(o, reference.Get("uid"), uid)
	}
	if uid != "" {
		l.followRename(child, o, uid)
	}
	if uid != "" && len(m.references) == 0 {
		l.run.Append(parent, ownerReferences(child), manifest.NewMap().
			With("apiVersion", manifest.NewString(o.object.APIVersion())).With("kind", manifest.NewString(o.id.Kind)).
			With("name", manifest.NewString(o.object.Name())).With("uid", manifest.NewString(uid)))
	}
}

// followRename updates an ownerReference that still has the name which the owner had before kustomize renamed it. A
// step in a kustomize base may have added such a reference.
func (l *linker) followRename(child *manifest.Object, o owner, uid string) {
	for _, reference := range ownerReferences(child).Items() {
		if name := reference.Get("name"); reference.Get("uid").Text() == uid && slices.Contains(o.object.PreviousNames(), name.Text()) {
			l.run.Edit(name, manifest.NewString(o.object.Name()), "the owner's name")
		}
	}
}

// linkToExternal links a child to an owner that is not in the input. Only the label can be written without the owner.
// If an earlier run had the owner in its input, the checksum and ownerReference from that run stay.
func (l *linker) linkToExternal(child *manifest.Object, rule Rule, name string) {
	parent, linked := l.run.WrittenFor(checksumField(child))
	if linked && parent.Name == name {
		l.keepLink(child, rule)
	} else {
		parent = krm.Literal
		l.run.TakeOver(parent, child)
	}
	l.writeLabel(parent, child, rule, name)
}

func (l *linker) writeLabel(parent krm.Parent, child *manifest.Object, rule Rule, name string) {
	if rule.Label != "" {
		l.run.WriteString(parent, child.Get("metadata", "labels", rule.Label), labelvalue.Hash(name))
	}
}

// keepLink leaves everything that an earlier run wrote as it is.
func (l *linker) keepLink(child *manifest.Object, rule Rule) {
	l.run.Keep(checksumField(child))
	l.run.Keep(child.Get("metadata", "labels", rule.Label))
	for _, reference := range ownerReferences(child).Items() {
		l.run.KeepAppended(reference)
	}
}

// checkUID reports a hand-written ownerReference that names the right owner, but whose uid is missing or wrong.
func (l *linker) checkUID(o owner, field manifest.Field, uid string) {
	switch written := field.Text(); {
	case written == "":
		l.run.Warnf(field, "the API server rejects an ownerReference with no uid; copy the uid of the live %s, or remove the reference", o.id)
	case uid != "" && written != uid:
		l.run.Because(reason.NoOwner).Errorf(field, "%s has the uid %q, so the garbage collector would delete this object; correct the uid, or remove the reference", o.id, uid)
	}
}

// checksum returns a digest of what an addon's controller reads from a Cluster: its spec and its TKG annotations. A
// change to this algorithm would update every config that users have, so the README and the tests pin it.
func checksum(object *manifest.Object) string {
	annotations := manifest.NewMap()
	for key, value := range object.Get("metadata", "annotations").Entries() {
		if strings.HasPrefix(key, tkgPrefix) {
			annotations = annotations.With(key, manifest.NewString(value.Text()))
		}
	}
	return manifest.NewMap().With("annotations", annotations).With("spec", object.Get("spec").Node()).Digest()
}
