package apiserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	strictjson "sigs.k8s.io/json"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/memo"
	"github.com/kascade/kascade/internal/structfields"
	"github.com/kascade/kascade/internal/suggest"
)

// needsMending reports whether a value must go through [submission.mend] before the strict decoder reads it. There are two
// such cases. The decoder would miss that kubectl sends a key such as "on" as "true". It would also take minutes to read a
// quantity such as 1e999999999.
func needsMending(node *manifest.Node) bool {
	text := node.Text()
	return node.RespelledKeys() != nil || len(text) > 3 && (text[0] <= '9' || text[0] == 'e' || text[0] == 'E') && hugeAmount.MatchString(text)
}

// mend returns a copy of a value that can be decoded into the Go type t. It replaces or removes each part that does not fit
// the type, and records a problem for that part.
func (s *submission) mend(path manifest.Path, node *manifest.Node, t reflect.Type) *manifest.Node {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch isList := t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8; {
	case node.Kind() == manifest.Null:
		return node
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return s.mendLeaf(path, node, t)
	case isList && node.Kind() == manifest.List:
		items := make([]*manifest.Node, node.Len())
		for i, item := range node.Items() {
			// A removed item becomes null, so that the items after it keep their indexes.
			if items[i] = s.mend(append(path, manifest.Index(i)), item, t.Elem()); items[i] == nil {
				items[i] = manifest.NewNull()
			}
		}
		return manifest.NewList(items...)
	case isList:
		return s.replace(Misshapen(path, node.Kind(), manifest.List), nil)
	case t.Kind() != reflect.Struct && t.Kind() != reflect.Map:
		return s.mendLeaf(path, node, t)
	case node.Kind() != manifest.Map:
		return s.replace(Misshapen(path, node.Kind(), manifest.Map), nil)
	default:
		return s.mendMap(path, node, t)
	}
}

func (s *submission) mendMap(path manifest.Path, node *manifest.Node, t reflect.Type) *manifest.Node {
	var entries []manifest.Entry
	respelled := node.RespelledKeys()
	for key, value := range node.Entries() {
		at := append(slices.Clip(path), manifest.Key(key))
		if sent, isRespelled := respelled[key]; isRespelled && sent == "" {
			s.problems = append(s.problems, Problem{
				Path: at, IsOfKey: true, Message: "the key reads as null, which kubectl refuses", Remedy: "put the key in quotes",
			})
			continue
		}
		key = sentKey(key, respelled)
		if t.Kind() == reflect.Map {
			entries = append(entries, manifest.Entry{Key: key, Value: s.mend(at, value, t.Elem())})
		} else if fields := fieldsOf(t); fields[key] != nil {
			entries = append(entries, manifest.Entry{Key: key, Value: s.mend(at, value, fields[key])})
		} else {
			s.problems = append(s.problems, unknownField(at, sortedKeys(fields)))
		}
	}
	return manifest.NewMap(entries...)
}

var structFields memo.Map[reflect.Type, map[string]reflect.Type]

// fieldsOf returns the types of a struct's fields by their names in JSON.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	return structFields.Get(t, func() map[string]reflect.Type { return structfields.Types(t, "json") })
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// withSentNumbers spells each whole number in a value as kubectl sends it: 1.0 becomes 1, and 1e+06 becomes 1000000.
// Helm's toYaml writes large numbers in that second way.
func withSentNumbers(node *manifest.Node) *manifest.Node {
	if number, isWhole := node.Int(); isWhole {
		return manifest.NewInt(int(number))
	}
	switch node.Kind() {
	case manifest.List:
		items := make([]*manifest.Node, node.Len())
		for i, item := range node.Items() {
			items[i] = withSentNumbers(item)
		}
		return manifest.NewList(items...)
	case manifest.Map:
		var entries []manifest.Entry
		for key, value := range node.Entries() {
			entries = append(entries, manifest.Entry{Key: key, Value: withSentNumbers(value)})
		}
		return manifest.NewMap(entries...)
	default:
		return node
	}
}

func (s *submission) mendLeaf(path manifest.Path, node *manifest.Node, t reflect.Type) *manifest.Node {
	sent := withSentNumbers(node.WithSentKeys())
	isHuge := t == reflect.TypeFor[apiresource.Quantity]() && hugeAmount.MatchString(node.Text())
	// The number .inf is encoded as a JSON string, which a string field would wrongly accept. So the YAML node must itself
	// be a string.
	isText := t.Kind() == reflect.String
	if !isHuge && (!isText || node.Kind() == manifest.String) && strictjson.UnmarshalCaseSensitivePreserveInts(sent.JSON(), reflect.New(t).Interface()) == nil {
		return sent
	}
	need := needOf(t)
	switch {
	case isText && node.IsScalar():
		s.problems = append(s.problems, needsQuotes(path, node))
		return manifest.NewString(node.Text())
	case isText:
		return s.replace(Misshapen(path, node.Kind(), manifest.String), nil)
	default:
		return s.replace(Problem{Cause: WrongType, Path: path, Message: fmt.Sprintf("%s is not %s", s.locator.show(path), need.what), Remedy: need.remedy}, need.standIn)
	}
}

func (s *submission) replace(p Problem, standIn *manifest.Node) *manifest.Node {
	p.Path = slices.Clone(p.Path)
	s.problems, s.replaced = append(s.problems, p), append(s.replaced, p.Path)
	return standIn
}

// need says what a field of some Go type accepts. standIn is a valid value that takes the place of a wrong one, or nil to remove it.
type need struct {
	what, remedy string
	standIn      *manifest.Node
}

func needOf(t reflect.Type) need {
	const unquote = "write a whole number, without quotes"
	switch {
	case t == reflect.TypeFor[apiresource.Quantity]():
		return need{"a quantity", "write an amount such as 500m, 2 or 512Mi", manifest.NewString("1")}
	case t == reflect.TypeFor[intstr.IntOrString]():
		return need{"a 32-bit whole number or a string", "write a whole number, a name or a percentage", manifest.NewInt(1)}
	case t == reflect.TypeFor[metav1.Time]() || t == reflect.TypeFor[metav1.MicroTime]():
		return need{"a time", "write one such as 2026-01-02T03:04:05Z, or remove it", nil}
	case t.Kind() == reflect.Bool:
		return need{"a boolean", "write true or false, without quotes", nil}
	case t.Kind() == reflect.Int32:
		return need{"a 32-bit whole number", unquote, manifest.NewInt(1)}
	case t.Kind() == reflect.Int64:
		return need{"a whole number", unquote, manifest.NewInt(1)}
	case t.Kind() == reflect.Slice:
		return need{"base64", "encode it with base64; a Secret takes plain text under stringData", manifest.NewString("e30=")}
	default:
		return need{"of the type that the field needs", "see kubectl explain for the field", nil}
	}
}

func needsQuotes(path manifest.Path, node *manifest.Node) Problem {
	return Problem{
		Cause: NeedsQuotes, Path: slices.Clone(path), Remedy: "put the value in quotes in its source file",
		Message: fmt.Sprintf("kubectl reads the value as %s, where a string is needed", node.Kind()),
	}
}

// Misshapen returns the problem of a value that has the wrong shape, such as a list where a map is needed.
func Misshapen(path manifest.Path, got, want manifest.Kind) Problem {
	return Problem{
		Cause: WrongShape, Path: path,
		Message: fmt.Sprintf("the value is %s, where %s is needed", got, want), Remedy: fmt.Sprintf("rewrite it as %s, or remove it", want),
	}
}

func unknownField(path manifest.Path, known []string) Problem {
	const mostListed = 12
	key, remedy := path[len(path)-1].Key, "remove it, or move it to the block that it belongs to"
	if nearest := suggest.Remedy(key, known); len(known) > 0 && (len(known) <= mostListed || strings.HasSuffix(nearest, "?")) {
		remedy = nearest
	}
	return Problem{Cause: UnknownField, Path: path, IsOfKey: true, Message: diag.Quote(key) + " is not a known field here", Remedy: remedy}
}
