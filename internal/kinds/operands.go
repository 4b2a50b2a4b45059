package kinds

import "github.com/kascade/kascade/internal/manifest"

// Operand describes objects of one kind that a controller makes for another object, such as the Services of a database.
// Unlike a [Generator], it says only what they are called, and nothing of their data.
type Operand struct {
	Kind manifest.GroupKind
	// Path leads to the names of the objects that are made. If there are Suffixes, one object is made for each name and
	// suffix, such as db-rw and db-ro for the name db.
	Path     string
	Suffixes []string
	// Outlives is set if the objects that are made stay after the object that asked for them is deleted.
	Outlives bool
	// If reports whether an object asks for these operands. A nil If means that it always does.
	If func(object *manifest.Object) bool
}

func (o Operand) names(object *manifest.Object) (names []string) {
	if o.If != nil && !o.If(object) {
		return nil
	}
	stems := []string{object.Name()} // Name also works for an object from manifest.NewStandIn, which has no fields.
	if o.Path != ownName {
		stems = nil
		for _, field := range object.Clone().Root().All(o.Path) {
			if text := field.Node().Text(); text != "" {
				stems = append(stems, text)
			}
		}
	}
	if len(o.Suffixes) == 0 {
		return stems
	}
	for _, stem := range stems {
		for _, suffix := range o.Suffixes {
			names = append(names, stem+suffix)
		}
	}
	return names
}

func namedAfterIt(kind manifest.GroupKind, suffixes ...string) Operand {
	return Operand{Kind: kind, Path: ownName, Suffixes: suffixes}
}

// certificatesAt returns the Secrets that cert-manager makes for an object that names an issuer in an annotation.
func certificatesAt(path string) []Operand {
	return []Operand{{Kind: Secret, Path: path, Outlives: true, If: func(object *manifest.Object) bool {
		return HasKeyWith(object.Node().Get("metadata", "annotations"), "cert-manager.io/", "kubernetes.io/tls-acme")
	}}}
}

var operands = map[manifest.GroupKind][]Operand{
	ingress:        certificatesAt("spec.tls[].secretName"),
	gateway:        certificatesAt("spec.listeners[].tls.certificateRefs[].name"),
	KnativeService: {namedAfterIt(Service)},
	DataVolume:     {namedAfterIt(PersistentVolumeClaim)},
	VirtualMachine: {
		{Kind: DataVolume, Path: "spec.dataVolumeTemplates[].metadata.name"},
		{Kind: PersistentVolumeClaim, Path: "spec.dataVolumeTemplates[].metadata.name"},
	},

	cnpgCluster: {
		namedAfterIt(Service, "-rw", "-ro", "-r"), namedAfterIt(Secret, "-app", "-superuser", "-ca", "-server", "-replication"),
	},
	cnpgPooler:                      {namedAfterIt(Service)},
	zalandoCluster:                  {namedAfterIt(Service, "", "-repl")},
	rabbitMQCluster:                 {namedAfterIt(Service, "", "-nodes"), namedAfterIt(Secret, "-default-user")},
	kafka:                           {namedAfterIt(Service, "-kafka-bootstrap"), namedAfterIt(Secret, "-cluster-ca-cert", "-clients-ca-cert")},
	kind(strimziGroup, "KafkaUser"): {namedAfterIt(Secret)},
	elasticsearch: {
		namedAfterIt(Service, "-es-http"), namedAfterIt(Secret, "-es-elastic-user", "-es-http-certs-public"),
	},
	kind("kibana.k8s.elastic.co", "Kibana"): {namedAfterIt(Service, "-kb-http")},
	grafana:                                 {namedAfterIt(Service, "-service"), namedAfterIt(Secret, "-admin-credentials")},
	collector:                               {namedAfterIt(Service, "-collector", "-collector-headless")},
	bucketClaim:                             {namedAfterIt(ConfigMap), namedAfterIt(Secret)},
	kind("flagger.app", "Canary"): {
		{Kind: Service, Path: "spec.targetRef.name", Suffixes: []string{"", "-primary", "-canary"}},
		{Kind: Service, Path: "spec.service.name", Suffixes: []string{"", "-primary", "-canary"}},
	},
}
