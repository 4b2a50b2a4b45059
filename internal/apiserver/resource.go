package apiserver

import (
	"cmp"
	"context"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/operation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kascade/kascade/internal/distinct"
)

// resource is one version of one kind, as the server handles it. Its methods work on objects in the server's own
// form: the internal type of a built-in kind, and an Unstructured for a custom one. [resource.versioned] converts an object
// from that form to the one that a client reads.
type resource struct {
	kind     schema.GroupVersionKind
	plural   string
	strategy rest.RESTCreateUpdateStrategy
	// schema is nil for a built-in kind.
	schema       *structuralschema.Structural
	isSchemaless bool
}

// These take the place of values that a real server chooses, so that verdicts are the same in every run.
const (
	fixedUID    = "00000000-0000-4000-8000-000000000000"
	fixedSuffix = "xxxxx"
	// anyNamespace is given to an object that names no namespace.
	anyNamespace = metav1.NamespaceDefault
)

// answer is what the server's code says about one request.
type answer struct {
	errors   field.ErrorList
	warnings []string
}

// begin does what the server's handlers do before they call a strategy.
func (r *resource) begin(object runtime.Object, verb string) (context.Context, metav1.Object) {
	metadata, _ := meta.Accessor(object) // every kind with a strategy has metadata
	if r.strategy.NamespaceScoped() {
		metadata.SetNamespace(cmp.Or(metadata.GetNamespace(), anyNamespace))
	} else {
		metadata.SetNamespace("")
	}
	if owners := metadata.GetOwnerReferences(); len(owners) > 1 {
		metadata.SetOwnerReferences(distinct.By(owners, func(owner metav1.OwnerReference) string { return owner.String() }))
	}
	info := &request.RequestInfo{IsResourceRequest: true, Verb: verb, APIGroup: r.kind.Group, APIVersion: r.kind.Version, Resource: r.plural}
	return request.WithRequestInfo(request.WithNamespace(context.Background(), metadata.GetNamespace()), info), metadata
}

// create turns an object into what the server would store.
func (r *resource) create(object runtime.Object, family core.IPFamily) (a answer) {
	ctx, metadata := r.begin(object, "create")
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetUID(fixedUID)
	metadata.SetResourceVersion("")
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + fixedSuffix)
	}
	if service, isService := object.(*core.Service); isService {
		if a.errors = allocate(ctx, service, nil, family); a.errors != nil {
			return a
		}
	}
	r.strategy.PrepareForCreate(ctx, object)
	a.errors = append(rest.ValidateCreate(ctx, object, bounded{r.strategy}), checkSecurityLabels(object)...)
	if len(a.errors) == 0 {
		a.warnings = r.strategy.WarningsOnCreate(ctx, object)
		r.strategy.Canonicalize(object)
	}
	return a
}

// update validates an object as an update of old, and turns the object into what the server would store.
func (r *resource) update(object, old runtime.Object, family core.IPFamily) (errors field.ErrorList) {
	ctx, metadata := r.begin(object, "update")
	oldMetadata, _ := meta.Accessor(old)
	oldMetadata.SetResourceVersion("1")
	metadata.SetResourceVersion("1")
	metadata.SetUID(oldMetadata.GetUID())
	metadata.SetGeneration(oldMetadata.GetGeneration())
	metadata.SetName(oldMetadata.GetName())
	if service, isService := object.(*core.Service); isService {
		if errors = allocate(ctx, service, old.(*core.Service), family); errors != nil {
			return errors
		}
	}
	r.strategy.PrepareForUpdate(ctx, object, old)
	errors = append(rest.ValidateUpdate(ctx, object, old, bounded{r.strategy}), checkSecurityLabels(object)...)
	if len(errors) == 0 {
		r.strategy.Canonicalize(object)
	}
	return errors
}

// bounded is a strategy that skips declarative validation once an object has many errors. The time of that validation grows
// with the square of the number of errors.
type bounded struct{ rest.RESTCreateUpdateStrategy }

func (b bounded) DeclarativeValidationConfig(ctx context.Context, object, old runtime.Object) rest.DeclarativeValidationConfig {
	if inner, ok := b.RESTCreateUpdateStrategy.(rest.DeclarativeValidationStrategy); ok {
		return inner.DeclarativeValidationConfig(ctx, object, old)
	}
	return rest.DeclarativeValidationConfig{}
}

func (b bounded) ValidateDeclaratively(
	ctx context.Context, object, old runtime.Object, errors field.ErrorList, op operation.Type, config rest.DeclarativeValidationConfig,
) field.ErrorList {
	const many = 200
	if inner, ok := b.RESTCreateUpdateStrategy.(rest.DeclarativeValidationStrategy); ok && len(errors) < many {
		return inner.ValidateDeclaratively(ctx, object, old, errors, op, config)
	}
	return errors
}

// toInternal fills in a built-in object's defaults, and converts the object to the server's internal type.
func toInternal(versioned runtime.Object) (runtime.Object, error) {
	scheme.Default(versioned)
	return scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
}

// versioned returns an object as a client would read it.
func (r *resource) versioned(object runtime.Object) (runtime.Object, error) {
	if r.schema != nil {
		return object, nil
	}
	converted, err := scheme.ConvertToVersion(object, r.kind.GroupVersion())
	if err == nil {
		scheme.Default(converted) // The server also fills in defaults whenever it reads from storage.
	}
	return converted, err
}

// builtInPlural returns the plural of a built-in kind, such as "pods". It returns "" for a custom kind, so that a CRD with
// the plural "services" is not mistaken for the built-in Service.
func (r *resource) builtInPlural() string {
	if r.schema != nil {
		return ""
	}
	return r.plural
}
