package flux

import (
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// variables holds the variables that a Kustomization's spec.postBuild defines.
type variables struct {
	Values map[string]variable
	// Missing names the ConfigMaps and Secrets of substituteFrom that are not in Git, and those whose generator does not
	// list its keys (see Unlisted). They may set any variable that Values lacks.
	Missing []string
	// AllOptional is set if every source that has neither a manifest nor a generator in Git is marked optional. A default,
	// as in ${NAME:=default}, is then likely to be used.
	AllOptional bool
	// Unlisted is set if a Secret in substituteFrom is made by an object that does not list the Secret's keys, such as an
	// ExternalSecret with dataFrom. Such an object, called a generator here, may supply any variable that Values lacks, so
	// each of those variables counts as hidden.
	Unlisted hidden

	at manifest.Position
}

// variable is the value of one variable. It is part of a [deploy.Recipe], so it never holds a Secret's data.
type variable struct {
	Value string
	// IsSecret is set if the value comes from a Secret. Value then holds only a digest of the value.
	IsSecret bool
	// Hidden is set if kascade cannot read the value. The user may give such a variable's value in .kascade.yaml.
	// IsDeclared is then set, and Value is the user's value.
	Hidden     hidden
	IsDeclared bool
	// Placeholders lists the placeholders that a parent Kustomization has left in Value. See [placeholderKey].
	Placeholders []string
}

// variables collects the variables of spec.postBuild. It returns nil if Flux would skip substitution altogether, and leave
// even ${NAME:=default} as it is.
func (o *owner) variables() *variables {
	postBuild, declared := o.spec.Get("postBuild"), o.scope.Cluster().Variables
	v := &variables{Values: map[string]variable{}, AllOptional: true, at: o.position("postBuild")}
	for _, ref := range postBuild.Get("substituteFrom").Items() {
		source := o.dataSourceOf(ref)
		// No object lists an empty key, so get("") succeeds only if a generator does not list its keys and may supply any key.
		_, unlisted, mayHaveAnyKey := source.get("")
		if mayHaveAnyKey {
			v.Unlisted = hidden{Doubt: unlisted.Doubt, Digest: digest(v.Unlisted.Digest, unlisted.Digest)}
			v.Missing = append(v.Missing, source.id.String())
			o.assume("the generator of %s does not list its keys, and is taken to override no variable that is in Git", source.id)
		} else if len(source.providers) == 0 {
			v.Missing, v.AllOptional = append(v.Missing, source.id.String()), v.AllOptional && source.optional
			o.assume("%s is not in Git, and is taken to override no variable that is", source.id)
		}
		for name := range source.keys() {
			v.Values[name] = source.variable(name, declared)
		}
	}
	for name, value := range postBuild.Get("substitute").Entries() {
		v.Values[name] = variable{Value: withoutLineBreaks(value.Text()), Placeholders: placeholdersIn(o.object, value.Text())}
	}
	for name, value := range declared {
		if _, isSet := v.Values[name]; !isSet && len(v.Missing) > 0 {
			v.Values[name] = variable{Value: withoutLineBreaks(value), Hidden: v.Unlisted, IsDeclared: true}
		}
	}
	if len(v.Values)+len(v.Missing) == 0 && postBuild.Get("substituteStrategy").Text() != "Always" {
		return nil
	}
	return v
}

func (s dataSource) variable(name string, declared map[string]string) variable {
	value, h, _ := s.get(name)
	switch value = withoutLineBreaks(value); {
	case h.Digest != "":
		given, isDeclared := declared[name]
		return variable{Value: withoutLineBreaks(given), IsDeclared: isDeclared, Hidden: h}
	case s.isSecret() && value != "":
		return variable{Value: digest(name, value), IsSecret: true}
	}
	return variable{Value: value, Placeholders: placeholdersIn(s.providers[0].object, value)}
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
