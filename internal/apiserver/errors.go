package apiserver

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kascade/kascade/internal/manifest"
)

// misnamed corrects the few paths in which the server spells a field differently from a manifest.
var misnamed = strings.NewReplacer("LoadBalancerSourceRanges", "loadBalancerSourceRanges", "{topologyKey, whenUnsatisfiable}", "topologyKey")

// placedError is one of the server's errors at one place in the manifest.
type placedError struct {
	*field.Error
	at    place
	value string
	// isAtText is set if the key or value at this place is exactly the text that the error quotes.
	isAtText bool
}

// problemsOf turns the server's errors into problems with kascade's wording. A key or a scalar gets at most one problem.
func (l *locator) problemsOf(errors field.ErrorList) (problems []Problem) {
	type key struct {
		path, message string
		isKey         bool
	}
	said := map[key]bool{}
	for _, e := range withoutEchoes(l.placeAll(errors)) {
		p := l.word(e.Error, e.at, e.value)
		k := key{path: p.Path.String(), isKey: p.IsOfKey}
		if !p.IsOfKey && !l.at(p.Path).IsScalar() {
			k.message = p.Message // a block can break several rules
		}
		if !said[k] {
			said[k], problems = true, append(problems, p)
		}
	}
	return problems
}

func (l *locator) placeAll(errors field.ErrorList) (placed []placedError) {
	seen := map[[3]string]bool{}
	for _, e := range errors {
		value, hasValue := textOf(e)
		same := [3]string{e.Field, value, e.Detail}
		if seen[same] {
			continue
		}
		seen[same] = true
		for _, at := range likeliest(l.places(misnamed.Replace(e.Field), value, hasValue), e) {
			if e.Type != field.ErrorTypeRequired {
				at.path = l.sourceOfDefault(at.path)
			}
			placed = append(placed, placedError{e, at, value, value != "" && (at.isKey || l.at(at.path).Text() == value)})
		}
	}
	return placed
}

// defaultedFrom maps a field to the sibling from which the server takes its default.
var defaultedFrom = map[string]string{"targetPort": "port", "clusterIPs": "clusterIP", "name": "generateName"}

// sourceOfDefault returns the path of the field from which a missing field took its default. For example, if the manifest
// has no targetPort, the path of targetPort becomes the path of port. Any other path is returned as it is.
func (l *locator) sourceOfDefault(path manifest.Path) manifest.Path {
	for depth := max(len(path)-2, 0); depth < len(path); depth++ {
		block := l.at(path[:depth])
		if source := defaultedFrom[path[depth].Key]; source != "" && block.Get(path[depth].Key) == nil && block.Get(source) != nil {
			return append(slices.Clone(path[:depth]), manifest.Key(source))
		}
	}
	return path
}

// withoutEchoes drops the errors that only follow from other errors. For example, the server copies the labels of a Job's
// template to the Job itself, and then reports a bad label in both places.
func withoutEchoes(errors []placedError) []placedError {
	found, hasNoSelector := map[string]bool{}, false
	for _, e := range errors {
		found[e.value] = found[e.value] || e.isAtText
		hasNoSelector = hasNoSelector || isOfAbsentSelector(e.Error)
	}
	kept := slices.DeleteFunc(slices.Clone(errors), func(e placedError) bool {
		return !e.isAtText && found[e.value] && e.Type == field.ErrorTypeInvalid && isOfFormatOrLength(e.Detail) ||
			hasNoSelector && strings.HasPrefix(e.Detail, "`selector` does not match") ||
			strings.HasPrefix(e.Detail, "invalid label selector") || strings.HasPrefix(e.Detail, "some validation rules were not checked")
	})
	if len(kept) == 0 {
		return errors
	}
	return kept
}

// isOfAbsentSelector reports whether an error says that a workload has no selector, or that a Job's selector is not the one
// that Kubernetes generates.
func isOfAbsentSelector(e *field.Error) bool {
	return e.Type == field.ErrorTypeRequired && e.Field == "spec.selector" ||
		strings.HasPrefix(e.Detail, "must be '"+fixedUID) || strings.HasPrefix(e.Detail, "`selector` not auto-generated")
}

func isOfFormatOrLength(detail string) bool {
	return formatOf(detail).needs != "" || lengthLimit.MatchString(detail)
}

// likeliest chooses the places that an error most likely means, where several keys and values have the text at fault.
func likeliest(places []place, e *field.Error) []place {
	wantsKey := formatOf(e.Detail).isOfKeys
	if fitting := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.isKey != wantsKey }); len(fitting) > 0 {
		places = fitting
	}
	if e.Type == field.ErrorTypeDuplicate {
		return places[len(places)-1:]
	}
	return places
}

// fieldErrorsOf splits an API status error into field errors. They have no BadValue, since a status error holds the bad
// values only as part of its messages.
func fieldErrorsOf(err error) (found field.ErrorList) {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		for _, cause := range status.ErrStatus.Details.Causes {
			errorType := field.ErrorType(cause.Type)
			detail := strings.TrimPrefix(strings.TrimPrefix(cause.Message, errorType.String()), ": ")
			if _, rest, hasValue := strings.Cut(detail, ": "); hasValue && errorType != field.ErrorTypeRequired && errorType != field.ErrorTypeForbidden {
				detail = rest
			}
			found = append(found, &field.Error{Type: errorType, Field: cause.Field, Detail: detail})
		}
	} else if err != nil {
		found = field.ErrorList{field.Invalid(nil, nil, err.Error())}
	}
	return found
}
