package flux

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// variables are what spec.postBuild gives.
type variables struct {
	Values map[string]variable
	// Missing names the sources that are not in Git, which may set any other variable.
	Missing []string
	// AllOptional is set if every missing source is marked optional. A default, as in ${NAME:=default}, is then likely to
	// be used.
	AllOptional bool

	at manifest.Position
}

// variable is one value. It never holds Secret data, since a recipe must not.
type variable struct {
	Value string
	// IsSecret is set for a Secret's value, and Value is then its digest.
	IsSecret bool
	// Ciphertext is the digest of an encrypted value. IsDeclared is set if the user gives that variable in .kascade.yaml,
	// and Value is then what they gave.
	Ciphertext string
	IsDeclared bool
}

// variables returns nil if Flux would substitute nothing, not even defaults.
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

// digest returns a value that changes with the variables, or nil if there are none.
func (v *variables) digest() *manifest.Node {
	if v == nil {
		return nil
	}
	return digestOf(v)
}
