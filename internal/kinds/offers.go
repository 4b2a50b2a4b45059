package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Offer is an object that a reference can name. It is either in the input, or made by a controller from an object in the
// input, as a Secret is made from an ExternalSecret.
type Offer struct {
	// ID has no namespace if the manifest gives none, or if a cluster-scoped generator makes the object. An object that is
	// copied to other namespaces keeps the namespace of the original.
	ID manifest.ID
	// Everywhere is set if a controller copies the object into the namespaces that it selects.
	Everywhere bool
	// Made is set if a controller makes the object. Outlives is set if the made object stays in the cluster after the object
	// that asked for it is deleted.
	Made, Outlives bool
	// Parts are all of the object's keys, ports or listeners, sorted. They are nil if those are not known.
	Parts []Part
}

// Has reports whether the object has a part. It also returns true if the object's parts of that kind are not known.
func (o Offer) Has(part Part) bool {
	_, found := slices.BinarySearchFunc(o.Parts, part, compareParts)
	return found || len(o.Parts) == 0 || o.Parts[0].Kind != part.Kind
}

func compareParts(a, b Part) int { return strings.Compare(a.Name, b.Name) }

// Offers returns an offer for the object itself, and then one for each object that controllers make from it.
func (t Table) Offers(object *manifest.Object) []Offer {
	offers := []Offer{{ID: object.ID(), Parts: partsOf(object), Everywhere: isReplicated(object)}}
	for _, generated := range t.Generated(object) {
		if generated.ID.GroupKind != object.GroupKind() {
			offers = append(offers, Offer{
				ID: generated.ID, Everywhere: generated.Everywhere || isReplicated(object), Made: true,
				Outlives: outlivesGenerator(object), Parts: generatedKeys(object),
			})
		}
	}
	for _, offer := range offers {
		slices.SortFunc(offer.Parts, compareParts)
	}
	for _, operand := range operands[object.GroupKind()] {
		for _, name := range operand.names(object) {
			id := manifest.ID{GroupKind: operand.Kind, Namespace: object.ID().Namespace, Name: name}
			offers = append(offers, Offer{ID: id, Made: true, Outlives: operand.Outlives})
		}
	}
	return offers
}

// MayOffer reports whether [Table.Offers] can return an object of the target kind for an object of the given kind.
func (t Table) MayOffer(kind, target manifest.GroupKind) bool {
	return kind == target || slices.ContainsFunc(t.Of(kind).Generates, func(g Generator) bool { return g.Kind == target }) ||
		slices.ContainsFunc(operands[kind], func(o Operand) bool { return o.Kind == target })
}

func partsOf(object *manifest.Object) (parts []Part) {
	root := object.Node()
	switch kind := object.GroupKind(); {
	case (kind == ConfigMap || kind == Secret) && !isFilledIn(object):
		return keysOf(root.Get("data"), root.Get("stringData"), root.Get("binaryData"))
	case RoutesToEndpoints(object):
		for _, port := range root.Get("spec", "ports").Items() {
			parts = append(parts, Part{Port, port.Get("port").Text()}, Part{Port, port.Get("name").Text()})
		}
	case kind == gateway:
		for _, listener := range root.Get("spec", "listeners").Items() {
			parts = append(parts, Part{Listener, listener.Get("name").Text()})
		}
	}
	return parts
}

func keysOf(data ...*manifest.Node) (keys []Part) {
	for _, entries := range data {
		for key := range entries.Entries() {
			keys = append(keys, Part{DataKey, key})
		}
	}
	return keys
}

// fillers are parts of label and annotation keys. Such a key asks a controller to add data to a ConfigMap or Secret.
var fillers = []string{
	"kubernetes.io/service-account.name", "replicate-from", "emberstack.com/reflects", "secret-generator.v1.mittwald.de/", "secretgen.",
	"inject-cabundle", "inject-trusted-cabundle", "sealedsecrets.bitnami.com/", "cert-manager.io/", "kustomize.toolkit.fluxcd.io/ssa",
}

func isFilledIn(object *manifest.Object) bool {
	metadata := object.Node().Get("metadata")
	// Argo CD's server writes its own keys into this Secret.
	return object.Name() == "argocd-secret" || HasKeyWith(metadata.Get("annotations"), fillers...) || HasKeyWith(metadata.Get("labels"), fillers...)
}

// isReplicated reports whether Reflector, kubernetes-replicator or kubed copies an object, or the Secret that it asks for, to other namespaces.
func isReplicated(object *manifest.Object) bool {
	return slices.ContainsFunc(AnnotationsOfResult(object), func(annotations *manifest.Node) bool {
		return HasKeyWith(annotations, "reflection-auto-enabled", "mittwald.de/replicate-to", "kubed.appscode.com/sync")
	})
}

// AnnotationsOfResult returns the maps of annotations that a ConfigMap or Secret has, or may get from its generator.
func AnnotationsOfResult(object *manifest.Object) []*manifest.Node {
	spec := object.Node().Get("spec")
	return []*manifest.Node{
		object.Node().Get("metadata", "annotations"), spec.Get("secretTemplate", "annotations"),
		spec.Get("template", "metadata", "annotations"), spec.Get("target", "template", "metadata", "annotations"),
	}
}

// HasKeyWith reports whether a map has a key that contains one of the texts.
func HasKeyWith(entries *manifest.Node, texts ...string) bool {
	for key := range entries.Entries() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(key, text) }) {
			return true
		}
	}
	return false
}

// outlivesGenerator reports whether a generated Secret stays when its generator is deleted. A Secret stays if its controller
// gives it no owner reference.
func outlivesGenerator(generator *manifest.Object) bool {
	spec := generator.Node().Get("spec")
	switch generator.GroupKind() {
	case externalSecret:
		policy := spec.Get("target", "creationPolicy").Text()
		return policy != "" && policy != "Owner"
	case sealedSecret:
		return generator.Annotation("sealedsecrets.bitnami.com/skip-set-owner-references") == "true"
	case certificate, dopplerSecret:
		return true
	default:
		return false
	}
}

// generatedKeys returns the data keys of the Secret that is made from a generator. It returns nil unless the manifest shows
// them all.
func generatedKeys(generator *manifest.Object) (keys []Part) {
	spec := generator.Node().Get("spec")
	switch generator.GroupKind() {
	case sealedSecret:
		if generator.Annotation("sealedsecrets.bitnami.com/patch") == "" {
			return keysOf(spec.Get("encryptedData"), spec.Get("template", "data"))
		}
	case externalSecret:
		template := spec.Get("target", "template")
		keys = keysOf(template.Get("data"))
		switch {
		case spec.Get("target", "creationPolicy").Text() == "Merge" || template.Get("templateFrom").Len() > 0:
			return nil
		case len(keys) > 0 && template.Get("mergePolicy").Text() != "Merge":
			return keys
		case spec.Get("dataFrom").Len() > 0:
			return nil
		}
		for _, entry := range spec.Get("data").Items() {
			keys = append(keys, Part{DataKey, entry.Get("secretKey").Text()})
		}
	}
	return keys
}

// HasNoData reports whether a ConfigMap or Secret has no data key, and no label or annotation that asks a controller to add
// one.
func HasNoData(object *manifest.Object) bool { return len(partsOf(object)) == 0 && !isFilledIn(object) }
