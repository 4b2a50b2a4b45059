package apiserver

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kascade/kascade/internal/diag"
	"github.com/kascade/kascade/internal/labelvalue"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/suggest"
)

// format is a syntax for names, such as a DNS label. The server's message gives the syntax as a regular expression.
// kascade shows the plain words in format.needs instead.
type format struct {
	// starts is how the server's message begins.
	starts, needs string
	isOfKeys      bool
}

const keyNeeds = "it must be at most 63 letters, digits, '-', '_' and '.' that start and end with a letter or digit, " +
	"after an optional prefix such as example.com/ in lower case"

const labelValueSyntax = "a valid label must"

var formats = []format{
	{starts: "a lowercase RFC 1123 label", needs: "it must hold only lower-case letters, digits and '-', and start and end with a letter or digit"},
	{starts: "a DNS-1035 label", needs: "it must hold only lower-case letters, digits and '-', start with a letter, and end with a letter or digit"},
	{starts: "a lowercase RFC 1123 subdomain", needs: "it must hold only lower-case letters, digits, '-' and '.', and each part between dots must start and end with a letter or digit"},
	{starts: labelValueSyntax, needs: labelvalue.Syntax},
	{starts: "a valid config key", needs: "it must hold only letters, digits, '-', '_' and '.'", isOfKeys: true},
	{starts: "a valid label key", needs: keyNeeds, isOfKeys: true},
	{starts: "a qualified name", needs: keyNeeds, isOfKeys: true},
	{starts: "name part ", needs: keyNeeds, isOfKeys: true},
	{starts: "prefix part ", needs: keyNeeds, isOfKeys: true},
}

var (
	// aside matches the parts of a server's message that are not shown to the user: the examples, the regular expression,
	// the field path at the start of a schema error, and every line after the first.
	aside       = regexp.MustCompile(`(?s) \(e\.g\. .*regex used for validation is .*\)| \(regex used for validation is .*\)|^\S* in body |\n.*`)
	lengthLimit = regexp.MustCompile(`^must be no more than (\d+) `)
	quotedWord  = regexp.MustCompile(`"([^"]*)"`)
	schemaType  = regexp.MustCompile(`^must be of type (string|integer|number|boolean|object|array|integer,string):`)
)

// textOf returns the value at fault, if that is a string.
func textOf(e *field.Error) (text string, ok bool) {
	switch e.Type {
	case field.ErrorTypeInvalid, field.ErrorTypeNotSupported, field.ErrorTypeDuplicate, field.ErrorTypeNotFound:
		if value := reflect.Indirect(reflect.ValueOf(e.BadValue)); value.Kind() == reflect.String {
			return value.String(), true
		}
	}
	return "", false
}

func formatOf(detail string) format {
	for _, f := range formats {
		if strings.HasPrefix(detail, f.starts) {
			return f
		}
	}
	return format{}
}

func (l *locator) word(e *field.Error, at place, value string) Problem {
	p := Problem{Path: at.path, IsOfKey: at.isKey}
	detail, name, node := aside.ReplaceAllString(e.Detail, ""), nameOf(at), l.at(at.path)
	if reworded, found := reword(at.path, detail); found {
		return reworded
	}
	if strings.HasPrefix(detail, labelValueSyntax) {
		name = "label value"
	}
	subject := l.show(at.path)
	if at.isKey && !l.isSecret(value) {
		subject = diag.Quote(at.path[len(at.path)-1].Key)
	}
	hasText := at.isKey || node.IsScalar()
	switch wanted := schemaType.FindStringSubmatch(detail); {
	case wanted != nil:
		return l.wordType(at.path, wanted[1])
	case e.Type == field.ErrorTypeRequired && strings.HasPrefix(e.Field, "spec.ports[") && name == "name" && l.root.Get("kind").Text() == "Service":
		p.Cause, p.Message = Missing, "a port needs a name when the Service has more than one"
	case e.Type == field.ErrorTypeRequired:
		p.Cause, p.Message = Missing, clause(name+" is missing", detail)
		if node.Len() > 0 {
			p.Message = clause(name+" is incomplete", detail)
		}
	case e.Type == field.ErrorTypeForbidden:
		p.Cause, p.Message = Forbidden, clause(name+" is not allowed", detail)
	case e.Type == field.ErrorTypeDuplicate && hasText && strings.HasPrefix(name, "item of "):
		p.Cause, p.Message = Repeated, subject+" is listed twice"
	case e.Type == field.ErrorTypeDuplicate && hasText:
		p.Cause, p.Message = Repeated, fmt.Sprintf("another item also has the %s %s", name, subject)
	case e.Type == field.ErrorTypeDuplicate && name == "item of ports":
		p.Cause, p.Message = Repeated, "an earlier port has the same number and protocol"
	case e.Type == field.ErrorTypeDuplicate:
		p.Cause, p.Message = Repeated, "an earlier item of "+strings.TrimPrefix(name, "item of ")+" is the same in the fields that identify it"
	case e.Type == field.ErrorTypeNotFound:
		p.Cause, p.Message = NotFound, subject+" is not defined in this object"
	case e.Type == field.ErrorTypeNotSupported:
		p = wordChoice(p, name, subject, hasText, detail)
	case e.Type == field.ErrorTypeTooLong:
		p.Cause, p.Message = TooLong, clause(name+" is too long", detail)
	case hasText && isGeneratedLabel(at.path, detail):
		p.Cause, p.Message = Generated, "the label differs from the one that Kubernetes generates"
	case hasText:
		p.Message = clause(fmt.Sprintf("%s is not a valid %s", subject, name), plainly(detail, value))
	case node.Kind() == manifest.Null && value == "" && formatOf(detail).needs != "":
		p.Cause, p.Message = Missing, name+" is missing"
	case len(at.path) == 0:
		p.Message = clause("the object is not valid", plainly(detail, value))
	default:
		p.Message = clause("invalid "+name, plainly(detail, value))
	}
	return p
}

// isGeneratedLabel reports whether an error is for a label that Kubernetes gives a Job's pods.
func isGeneratedLabel(path manifest.Path, detail string) bool {
	key := strings.TrimPrefix(path[len(path)-1].Key, "batch.kubernetes.io/")
	return (key == "job-name" || key == "controller-uid") && strings.HasPrefix(detail, "must be '")
}

func wordChoice(p Problem, name, subject string, hasText bool, detail string) Problem {
	var choices []string
	for _, match := range quotedWord.FindAllStringSubmatch(detail, -1) {
		choices = append(choices, match[1])
	}
	if p.Message = fmt.Sprintf("%s is not a known %s", subject, name); !hasText {
		p.Cause, p.Message, subject = Missing, name+" needs one of the supported values", ""
	}
	if choices != nil {
		p.Remedy = suggest.Remedy(strings.Trim(subject, `"`), choices)
	}
	return p
}

// wordType returns the problem of a value that does not have the type that its CRD asks for.
func (l *locator) wordType(path manifest.Path, wanted string) Problem {
	switch node := l.at(path); {
	case wanted == "object":
		return Misshapen(path, node.Kind(), manifest.Map)
	case wanted == "array":
		return Misshapen(path, node.Kind(), manifest.List)
	case wanted == "string" && node.IsScalar():
		return needsQuotes(path, node)
	case wanted == "string":
		return Misshapen(path, node.Kind(), manifest.String)
	default:
		what := map[string]string{"integer": "a whole number", "integer,string": "a whole number or a string"}[wanted]
		what = cmp.Or(what, "a "+wanted)
		return Problem{Cause: WrongType, Path: path, Message: l.show(path) + " is not " + what, Remedy: "write " + what + ", without quotes"}
	}
}

// plainly rewrites the server's reason in plain words if it is about a length or a known syntax. Any other reason is
// returned as it is.
func plainly(detail, value string) string {
	switch limit, needs := lengthLimit.FindStringSubmatch(detail), formatOf(detail).needs; {
	case limit != nil && value != "":
		return fmt.Sprintf("it has %d bytes, and the limit is %s", len(value), limit[1])
	case needs != "" && value == "":
		return "it must not be empty"
	default:
		return cmp.Or(needs, detail)
	}
}

func clause(statement, reason string) string {
	if reason == "" {
		return statement
	}
	return statement + ": " + reason
}

// nameOf returns the word for a field in a message.
func nameOf(at place) string {
	keys := slices.DeleteFunc(slices.Clone(at.path), func(step manifest.Segment) bool { return !step.IsKey() })
	if len(keys) == 0 {
		return "the object"
	}
	holder := ""
	if len(keys) > 1 {
		holder = keys[len(keys)-2].Key
	}
	part := map[bool]string{true: "key", false: "value"}[at.isKey]
	switch holder {
	case "labels", "matchLabels", "nodeSelector":
		return "label " + part
	case "annotations":
		return "annotation " + part
	case "metadata":
		if len(at.path) == 2 && keys[1].Key == "name" {
			return "name for this kind"
		}
	case "requests", "limits":
		return keys[len(keys)-1].Key + " " + strings.TrimSuffix(holder, "s")
	}
	if at.isKey {
		return part
	}
	if !at.path[len(at.path)-1].IsKey() {
		return "item of " + keys[len(keys)-1].Key
	}
	return keys[len(keys)-1].Key
}
