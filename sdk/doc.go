// Package sdk is for writing KRM functions of your own, and for running them and kascade's from Go.
//
// A function is one value, made by [Define], with a struct as its config. Its program is one call to [Main].
// It then runs under kpt, kustomize and kascade, with strict config, selectors, edits that keep the
// rest of each file as it was, and undo. Package fntest tests it. examples/README.md in the repository goes
// through all the steps.
//
// # Ask, and do not edit
//
// On every run, a function reads the objects and asks for every value that they should have, with [Run.Set] and
// [Run.Append]. What it wrote is recorded in an annotation of each object. When a later run no longer asks for a value,
// the field gets back what it had before.
//
// The function reads each object as it would be without the step's own work, from this run or an earlier one.
// So "set it unless it is there" means "unless a person wrote it", and a second run changes nothing.
// Use no clock, disk, network or randomness, and sort the keys of a Go map before you range over it.
//
// # Running functions from Go
//
// [New] turns a spec into a [Step], which is a filter of a kyaml pipeline. The package of each of kascade's functions
// has a New of its own that does the same.
//
// # What is promised
//
// Later releases keep the names on this page working, along with the fields and methods that their comments mention.
// This package imports neither Kubernetes' server nor Helm. The same is true of the package of each of kascade's
// mutators.
package sdk
