package machinetemplatehasher

import (
	"cmp"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/internal/manifest"
)

func redirectAll(run *krm.Run, templates []*template) {
	if len(templates) == 0 {
		return
	}
	x := indexNames(run, templates)
	for _, object := range run.Objects() {
		for _, ref := range x.findReferences(object) {
			x.redirect(ref)
		}
	}
}

// redirect gives a reference the name that its template is about to have.
func (x *index) redirect(ref reference) {
	from, written := ref.field.Object(), ref.target.Name
	templates, exact := x.resolve(ref)
	if len(templates) == 0 {
		x.checkUnresolved(ref)
		return
	}
	t := templates[0]
	t.referenced = true
	switch {
	case len(templates) > 1:
		templates[1].referenced = true
		if x.run.MayEdit(from) {
			x.run.Errorf(ref.field, "%s could mean %s or %s; write the full name of one", written, t.object.Name(), templates[1].object.Name())
		}
	case !t.editable || t.name == written:
	case !isInDigest(ref, t) && x.run.MayEdit(from):
		x.follow(ref, t)
		if !exact && written != t.base {
			x.run.Warnf(ref.field, "%s is not in the input, and was taken for an older name of %s; if it is another template, exclude this object", written, t.name)
		}
	case exact:
		x.run.Errorf(ref.field, "%s is to be renamed %s, and this step may not edit this reference to it; let the step edit this object, or list the template in exclude", written, t.name)
	default:
		x.run.Warnf(ref.field, "the template is now named %s, and this step may not edit this reference to it; update it by hand, unless it is meant to stay behind", t.name)
	}
}

// isInDigest reports whether a reference to t stands in the spec of a template whose digest is already computed. An
// edit to the reference would make that digest wrong.
func isInDigest(ref reference, t *template) bool {
	role := kinds.ProviderRoleOf(ref.field.Object().GroupKind())
	return ref.entry == "" && role != 0 && roundOf(role) <= roundOf(kinds.ProviderRoleOf(t.object.GroupKind()))
}

func (x *index) follow(ref reference, t *template) {
	x.run.Edit(ref.field, manifest.NewString(ref.renamed(t.name)), "the template's name")
	if ref.entry == "" && ref.target.Namespace != "" {
		namespace := cmp.Or(x.run.Namespace(t.object), ref.target.Namespace)
		x.run.Edit(ref.field.Parent().Get("namespace"), manifest.NewString(namespace), "the template's namespace")
	}
}

// checkUnresolved reports an error if a reference may mean a template that is being renamed, but only one of the two
// has a namespace. A wrong guess, in either direction, would leave machines with no template.
func (x *index) checkUnresolved(ref reference) {
	if t := x.mayMean(ref); t != nil {
		t.referenced = true
		x.run.Errorf(ref.field, "this may mean %s, which is to be named %s, but only one of the two has a namespace; %s", t.object, t.name, krm.GiveANamespace)
	}
}
