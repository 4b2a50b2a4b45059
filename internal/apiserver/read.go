package apiserver

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kascade/kascade/internal/manifest"
)

// read returns a stored object as a client would get it. If the object is nil or cannot be converted, read returns the
// submitted manifest.
func (s *submission) read(object runtime.Object, keepsUnits bool) *manifest.Node {
	if object == nil {
		return s.written
	}
	versioned, err := s.versioned(object)
	if err != nil {
		return s.written
	}
	if metadata, err := meta.Accessor(versioned); err == nil {
		metadata.SetManagedFields(nil)
	}
	if service, isService := versioned.(*corev1.Service); isService {
		dropStandIns(service, s.written)
	}
	if !keepsUnits && s.schema == nil {
		respellAmounts(reflect.ValueOf(versioned))
	}
	stored, err := manifest.Marshal(versioned)
	if err != nil {
		return s.written
	}
	return stored
}

// restore puts the values that could not be decoded back into a stored object, so that a plan shows edits to those values
// too.
func (s *submission) restore(stored *manifest.Node, keepsUnknown bool) *manifest.Node {
	object := manifest.NewObject(stored, "")
	for _, p := range s.problems {
		if value := s.locator.at(p.Path); value != nil && p.Cause != NotMergeable && (keepsUnknown || p.Cause != UnknownField) {
			object.Root().Follow(p.Path).Set(value)
		}
	}
	return object.Node()
}

// DefaultPodTemplate returns a pod template with the defaults that a built-in workload's template gets. The controllers of
// some custom kinds compare templates in that form. Fields that a pod does not have stay as they are.
func (s *Server) DefaultPodTemplate(template *manifest.Node, keepsUnits bool) *manifest.Node {
	defer s.version.holdGates()()
	holder := manifest.NewObject(manifest.NewMap(
		manifest.Entry{Key: "apiVersion", Value: manifest.NewString("v1")}, manifest.Entry{Key: "kind", Value: manifest.NewString("PodTemplate")},
		manifest.Entry{Key: "template", Value: template}), "")
	sub := s.lookUp(holder).resources[0].submit(holder.Node(), ClientSide)
	object, _ := sub.decode() // without an object, read returns the template as it is
	return sub.restore(sub.read(object, keepsUnits), true).Get("template")
}
