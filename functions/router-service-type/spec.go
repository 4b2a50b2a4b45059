// Package routerservicetype gives a hosted cluster's router Services the type that its platform can serve.
package routerservicetype

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/builtin"
	"github.com/kascade/kascade/internal/hypershift"
	"github.com/kascade/kascade/internal/krm"
	"github.com/kascade/kascade/sdk"
)

//go:embed README.md
var manual string

// Function returns router-service-type.
func Function() *sdk.Function {
	return builtin.Define("router-service-type", manual, Spec{Services: usualServices(), ExistingType: Keep})
}

func usualServices() sdk.Globs { return sdk.Globs{hypershift.Router, hypershift.PrivateRouter} }

// Spec is the config of router-service-type.
type Spec struct {
	sdk.Mutation
	// The platform to use in place of the HyperShift parents' platform, in any letter case. It applies to every selected
	// Service whose name matches the services setting.
	Platform string `json:"platform,omitempty"`
	// The names of the Services, as globs. The default is router and private-router.
	Services sdk.Globs `json:"services,omitempty"`
	// The platforms that have no load balancers. It replaces the default, which is Agent, BareMetal, KubeVirt and None.
	NodePortPlatforms []string `json:"nodePortPlatforms,omitempty"`
	// What to do with a Service that has a type: keep (the default) or replace.
	ExistingType ExistingType `json:"existingType,omitempty"`
	// Allow the step to remove a Service's list of source ranges, or to widen a list that kascade did not write.
	DropSourceRanges bool `json:"dropSourceRanges,omitempty"`
}

// ExistingType says what becomes of a type that a Service already has.
type ExistingType string

// The values of existingType.
const (
	Keep    ExistingType = "keep"
	Replace ExistingType = "replace"
)

// Choices lists the values.
func (ExistingType) Choices() []string { return []string{string(Keep), string(Replace)} }

// Validate refuses an empty list of services, which would match nothing.
func (s *Spec) Validate(problems *krm.Problems) {
	if len(s.Services) == 0 {
		problems.Addf("services", "the list is empty; name a Service, or leave the field out for router and private-router")
	}
}

func (s *Spec) typeOn(platform hypershift.Platform) serviceType {
	listed := func(name string) bool { return isNameOf(name, platform) }
	if s.NodePortPlatforms == nil && platform.LacksLoadBalancers() || slices.ContainsFunc(s.NodePortPlatforms, listed) {
		return nodePort
	}
	return loadBalancer
}

func isNameOf(name string, platform hypershift.Platform) bool {
	return strings.EqualFold(string(hypershift.ParsePlatform(name)), string(platform))
}
