package sdk_test

import (
	"fmt"
	"log"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/kascade/kascade/sdk"
)

// PrioritySpec is the config of priority-setter.
type PrioritySpec struct {
	sdk.Mutation
	// The PriorityClass for pods that name none.
	Class string `json:"class,omitempty"`
}

var prioritySetter = sdk.Define(sdk.Definition[PrioritySpec]{
	Name:       "priority-setter",
	APIVersion: "fn.example.com/v1",
	Apply: func(spec *PrioritySpec, run *sdk.Run) {
		for _, workload := range run.Targets() {
			for _, pods := range workload.PodTemplates() {
				if class := pods.Spec.Get("priorityClassName"); spec.Class != "" && !class.Exists() {
					run.Set(sdk.FromConfig, class, sdk.String(spec.Class))
				}
			}
		}
	},
})

const cart = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
spec:
  template:
    spec:
      containers: [{name: app}] # stays as it is
`

// A function asks for a value. When a later run no longer asks for it, the value is removed.
func Example() {
	render := func(input string, spec PrioritySpec) string {
		step, err := sdk.New(prioritySetter, spec)
		if err != nil {
			log.Fatal(err)
		}
		var output strings.Builder
		err = kio.Pipeline{
			Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(input)}},
			Filters: []kio.Filter{step.Reporting(func(result sdk.Result) { fmt.Println("#", result.Message) })},
			Outputs: []kio.Writer{kio.ByteWriter{Writer: &output}},
		}.Execute()
		if err != nil {
			log.Fatal(err)
		}
		return output.String()
	}
	edited := render(cart, PrioritySpec{Class: "high"})
	fmt.Print(edited)
	fmt.Println(render(edited, PrioritySpec{}) == cart)
	// Output:
	// # set to "high", from the step's config
	// apiVersion: apps/v1
	// kind: Deployment
	// metadata:
	//   name: cart
	//   annotations:
	//     fn.example.com/priority-setter: '{"v":1,"steps":[{"id":"default","set":{"/spec/template/spec":{"priorityClassName":"high"}}}]}'
	// spec:
	//   template:
	//     spec:
	//       containers: [{name: app}] # stays as it is
	//       priorityClassName: high
	// # removed, since the step's config no longer asks for it
	// true
}
