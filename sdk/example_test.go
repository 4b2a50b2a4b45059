package sdk_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"

	labelpropagator "github.com/kascade/kascade/functions/label-propagator"
	"github.com/kascade/kascade/sdk"
)

// A step is a filter of a kyaml pipeline.
func Example_filter() {
	const input = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # the shop's front
spec:
  template:
    metadata:
      labels:
        app: web
`
	labels, err := labelpropagator.New(labelpropagator.Spec{
		Mutation: sdk.Mutation{Record: new(false)},
		Labels:   map[string]string{"team": "storefront"},
	})
	if err != nil {
		log.Fatal(err)
	}
	err = kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(input)}},
		Filters: []kio.Filter{labels},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: apps/v1
	// kind: Deployment
	// metadata:
	//   name: web # the shop's front
	//   labels:
	//     team: storefront
	// spec:
	//   template:
	//     metadata:
	//       labels:
	//         app: web
	//         team: storefront
}

// A warning does not fail a filter. Use Reporting to see the warnings.
func Example_warnings() {
	labels, err := labelpropagator.New(labelpropagator.Spec{Labels: map[string]string{"team": "storefront"}})
	if err != nil {
		log.Fatal(err)
	}
	filter := labels.Reporting(func(result sdk.Result) { fmt.Println(result.Severity, "from", result.Function) })
	if _, err := filter.Filter(nil); err != nil {
		log.Fatal(err)
	}
	// Output: warning from label-propagator
}
