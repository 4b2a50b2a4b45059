package apiserver

import (
	"crypto/sha256"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/kascade/kascade/internal/manifest"
)

// workload is what one of Kubernetes' controllers makes pods and claims from.
type workload struct {
	template *core.PodTemplateSpec
	// path leads to the template in the manifest.
	path     manifest.Path
	replicas int
	claims   []core.PersistentVolumeClaim
	// isTransient is set if the pods end by themselves, as a Job's do. See [attempt.isTransient].
	isTransient bool
}

// workloadOf returns nil for an object that makes no pods.
func workloadOf(object runtime.Object) *workload {
	path := keys("spec", "template")
	switch o := object.(type) {
	case *apps.Deployment:
		return &workload{template: &o.Spec.Template, path: path, replicas: int(o.Spec.Replicas)}
	case *apps.ReplicaSet:
		return &workload{template: &o.Spec.Template, path: path, replicas: int(o.Spec.Replicas)}
	case *apps.StatefulSet:
		return &workload{template: &o.Spec.Template, path: path, replicas: int(o.Spec.Replicas), claims: o.Spec.VolumeClaimTemplates}
	case *apps.DaemonSet:
		return &workload{template: &o.Spec.Template, path: path, replicas: 1}
	case *core.ReplicationController:
		if o.Spec.Template != nil && o.Spec.Replicas != nil {
			return &workload{template: o.Spec.Template, path: path, replicas: int(*o.Spec.Replicas)}
		}
	case *batch.Job:
		return &workload{template: &o.Spec.Template, path: path, replicas: 1, isTransient: true}
	case *batch.CronJob:
		return &workload{template: &o.Spec.JobTemplate.Spec.Template, path: keys("spec", "jobTemplate", "spec", "template"), replicas: 1, isTransient: true}
	}
	return nil
}

var (
	podResource   = &resource{kind: corev1.SchemeGroupVersion.WithKind("Pod"), plural: "pods", strategy: pod.Strategy}
	claimResource = &resource{kind: corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), plural: "persistentvolumeclaims"}
)

// newPod returns a pod such as the controller makes, with the defaults that only a pod gets.
func (w *workload) newPod() (*core.Pod, error) {
	template := w.template.DeepCopy()
	made := &core.Pod{ObjectMeta: metav1.ObjectMeta{Name: "pod", Labels: template.Labels, Annotations: template.Annotations}, Spec: template.Spec}
	for _, claim := range w.claims {
		made.Spec.Volumes = append(slices.DeleteFunc(made.Spec.Volumes, func(v core.Volume) bool { return v.Name == claim.Name }),
			core.Volume{Name: claim.Name, VolumeSource: core.VolumeSource{PersistentVolumeClaim: &core.PersistentVolumeClaimVolumeSource{ClaimName: "claim"}}})
	}
	var versioned corev1.Pod
	if err := scheme.Convert(made, &versioned, nil); err != nil {
		return nil, err
	}
	scheme.Default(&versioned)
	return made, scheme.Convert(&versioned, made, nil)
}

type templateKey struct {
	version Version
	// spec is the digest of the part of a workload that its pods depend on.
	spec digest
}

// checkPods returns the errors in the pods of an accepted workload. The server checks a pod against more rules than a pod
// template.
func (s *Server) checkPods(sub *submission, object runtime.Object) []Problem {
	w := workloadOf(object)
	if w == nil {
		return nil
	}
	problems := slices.Clone(s.cache.templates.Get(templateKey{s.version, sha256.Sum256(sub.written.Get("spec").JSON())}, func() []Problem {
		errors := guarded(func() field.ErrorList {
			made, err := w.newPod()
			if err != nil {
				return fieldErrorsOf(err)
			}
			// This skips declarative validation and warnings, since both have already run on the template.
			ctx, _ := podResource.begin(made, "create")
			pod.Strategy.PrepareForCreate(ctx, made)
			return pod.Strategy.Validate(ctx, made)
		})
		for _, e := range errors {
			e.Field = w.path.String() + "." + e.Field
		}
		return sub.locator.problemsOf(errors)
	}))
	// OpenShift fills in the images of a workload with this annotation, so its manifest often says image: " ".
	hasTriggers := sub.written.Annotation("image.openshift.io/triggers") != ""
	return slices.DeleteFunc(problems, func(p Problem) bool { return hasTriggers && strings.HasSuffix(p.Path.String(), ".image") })
}
