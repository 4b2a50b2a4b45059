package flux

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// variables holds the variables that a Kustomization's spec.postBuild defines.
type variables struct {
	Values map[string]variable
	// Missing names the ConfigMaps and Secrets of substituteFrom that are not in Git. They may set any variable that Values
	// lacks.
	Missing []string
	// AllOptional is set if every missing source is marked optional. A default, as in ${NAME:=default}, is then likely to
	// be used.
	AllOptional bool

	at manifest.Position
}

// variable is the value of one variable. It is part of a [deploy.Recipe], so it never holds a Secret's data.
type variable struct {
	Value string
	// IsSecret is set if the value comes from a Secret. Value then holds only a digest of the value.
	IsSecret bool
	// Ciphertext is set if SOPS has encrypted the value, and holds a digest of the encrypted text. The user may give such a
	// variable's value in .kascade.yaml. IsDeclared is then set, and Value is the user's value.
	Ciphertext string
	IsDeclared bool
}

// variables collects the variables of spec.postBuild. It returns nil if Flux would skip substitution altogether, and leave
// even ${NAME:=default} as it is.
func (o *owner) variables() *variables {
	postBuild, declared := o.spec.Get("postBuild"), o.scope.Cluster().Variables
	v := &variables{Values: map[string]variable{}, AllOptional: true, at: o.position("postBuild")}
	for _, ref := range postBuild.Get("substituteFrom").Items() {
		source := o.dataSourceOf(ref)
		if source.data == nil {
			v.Missing, v.AllOptional = append(v.Missing, source.id.String()), v.AllOptional && source.optional
			o.assume("%s is not in Git, and is taken to override no variable that is", source.id)
		}
		for name, value := range source.data {
			v.Values[name] = source.variable(name, value, declared)
		}
	}
	for name, value := range postBuild.Get("substitute").Entries() {
		v.Values[name] = variable{Value: withoutLineBreaks(value.Text())}
	}
	for name, value := range declared {
		if _, isSet := v.Values[name]; !isSet && len(v.Missing) > 0 {
			v.Values[name] = variable{Value: withoutLineBreaks(value)}
		}
	}
	if len(v.Values)+len(v.Missing) == 0 && postBuild.Get("substituteStrategy").Text() != "Always" {
		return nil
	}
	return v
}

func (s dataSource) variable(name, value string, declared map[string]string) variable {
	switch value = withoutLineBreaks(value); {
	case manifest.HoldsCiphertext(value):
		given, isDeclared := declared[name]
		return variable{Value: withoutLineBreaks(given), IsDeclared: isDeclared, Ciphertext: digest(value)}
	case s.isSecret() && value != "":
		return variable{Value: digest(name, value), IsSecret: true}
	}
	return variable{Value: value}
}

// withoutLineBreaks drops the line feeds from a variable's value, as Flux does.
func withoutLineBreaks(value string) string { return strings.ReplaceAll(value, "\n", "") }

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alnum:]]*$`)

// digest returns a hash of the variables, or nil if v is nil.
func (v *variables) digest() *manifest.Node {
	if v == nil {
		return nil
	}
	return digestOf(v)
}

// VariablesWith implements [deploy.Substituter].
func (k kustomization) VariablesWith(value string) (names []string) {
	if k.Variables == nil {
		return nil
	}
	for name, v := range k.Variables.Values {
		if v.Value == value {
			names = append(names, name)
		}
	}
	return names
}
