package flux

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/reference"
)

// generated returns the files of an ExternalArtifact. It looks for the ArtifactGenerator in the same namespace that makes
// the artifact.
func (f *artifactFinder) generated(id manifest.ID) (artifact, *unknownSource) {
	for _, generator := range f.scope.List(generatorKind, "") {
		if !reference.MayBeSame(generator.ID().Namespace, id.Namespace) {
			continue
		}
		spec := generator.Node().Get("spec")
		placeholders, unknown := f.placeholders(spec, id.Namespace)
		if unknown != nil {
			return artifact{}, unknown
		}
		for _, fill := range placeholders {
			for _, output := range spec.Get("artifacts").Items() {
				if strings.ToLower(fill.Replace(output.Get("name").Text())) == id.Name {
					return f.copies(spec, output, fill, id)
				}
			}
		}
	}
	return artifact{}, &unknownSource{reason: fmt.Sprintf("no ArtifactGenerator in Git makes %s; commit the generator, or correct the reference", id)}
}

func (f *artifactFinder) copies(spec, output *manifest.Node, fill *strings.Replacer, id manifest.ID) (artifact, *unknownSource) {
	generated := artifact{Copies: []copyOperation{}}
	for _, entry := range output.Get("copy").Items() {
		source, from, unknown := f.aliased(spec, fill.Replace(entry.Get("from").Text()), id.Namespace)
		if unknown != nil {
			return artifact{}, unknown
		}
		strategy := entry.Get("strategy").Text()
		if strategy == "Extract" {
			reason := fmt.Sprintf("%s is extracted from archives, which kascade does not open; commit the files unpacked", id)
			return artifact{}, &unknownSource{reason: reason, spec: output, folders: []string{fixedPart(from)}}
		}
		generated.Copies = append(generated.Copies, copyOperation{
			Source: source, From: from, To: strings.TrimPrefix(fill.Replace(entry.Get("to").Text()), "@artifact"),
			Exclude: entry.Get("exclude").Texts(), Merges: strategy == "Merge",
		})
	}
	return generated, nil
}

// aliased splits a path of the form @alias/rest, and finds the entry of the generator's spec.sources that has the alias.
func (f *artifactFinder) aliased(spec *manifest.Node, name, namespace string) (source artifact, rest string, unknown *unknownSource) {
	alias, rest, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	if unknown = checkVariables(rest); unknown != nil {
		return source, "", unknown
	}
	for _, ref := range spec.Get("sources").Items() {
		if ref.Get("alias").Text() == alias {
			source, unknown = f.find(kinds.FluxSourceOf(ref, namespace))
			return source, rest, unknown
		}
	}
	return source, "", &unknownSource{reason: fmt.Sprintf("the ArtifactGenerator has no source with the alias %q; add it to spec.sources", alias), spec: spec}
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// placeholders returns one replacer for each folder that a generator's pathPattern matches. For the pattern teams/{team}
// and the folder teams/red, the replacer turns {team} into red. A generator with no pathPattern gets a single replacer that
// changes nothing.
func (f *artifactFinder) placeholders(spec *manifest.Node, namespace string) (fills []*strings.Replacer, unknown *unknownSource) {
	if spec.Get("pathPattern").Text() == "" {
		return []*strings.Replacer{strings.NewReplacer()}, nil
	}
	source, pattern, unknown := f.aliased(spec, spec.Get("pathPattern").Text(), namespace)
	if unknown != nil {
		return nil, unknown
	}
	files, err := source.list(f.scope, fixedPart(placeholder.ReplaceAllString(pattern, "*")))
	if err != nil {
		return nil, &unknownSource{reason: err.Error(), spec: spec}
	}
	names, literals := placeholder.FindAllString(pattern, -1), placeholder.Split(pattern, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	folder, seen := regexp.MustCompile("^"+strings.Join(literals, "([^/]+)")+"/"), map[string]bool{}
	for _, name := range files.names() {
		if match := folder.FindStringSubmatch(name); match != nil && !seen[match[0]] {
			seen[match[0]] = true
			var pairs []string
			for i, name := range names {
				pairs = append(pairs, name, match[i+1])
			}
			fills = append(fills, strings.NewReplacer(pairs...))
		}
	}
	return fills, nil
}
