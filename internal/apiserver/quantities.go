package apiserver

import (
	"reflect"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/kascade/kascade/internal/manifest"
)

// hugeAmount matches text such as 1e999999999, which takes minutes to read as a quantity.
var hugeAmount = regexp.MustCompile(`^\s*[-+]?[\d.]*([eE][-+]?\d{3,}|\d{64}\w*)\s*$`)

// Respell writes a quantity in one fixed form, so that 1024Mi and 1Gi compare equal. It returns any other value as it is.
func Respell(value *manifest.Node) *manifest.Node {
	if amount, ok := Quantity(value); ok {
		return manifest.NewString(new(shortest(amount)).String())
	}
	return value
}

// Quantity reads an amount such as 500m or 1Gi.
func Quantity(value *manifest.Node) (amount apiresource.Quantity, ok bool) {
	ok = value.IsScalar() && !hugeAmount.MatchString(value.Text()) && amount.UnmarshalJSON(value.CanonicalJSON()) == nil
	return amount, ok
}

// respellAmounts rewrites every quantity inside a Go value, so that equal quantities have the same text. It picks the
// decimal or the binary spelling, whichever is shorter.
func respellAmounts(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		respellAmounts(value.Elem())
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() == reflect.Struct; i++ {
			respellAmounts(value.Index(i))
		}
	case reflect.Map:
		if amounts, ok := value.Interface().(corev1.ResourceList); ok {
			for name, amount := range amounts {
				amounts[name] = shortest(amount)
			}
		}
	case reflect.Struct:
		if amount, ok := value.Addr().Interface().(*apiresource.Quantity); ok {
			*amount = shortest(*amount)
			return
		}
		for f, inner := range value.Fields() {
			if f.IsExported() {
				respellAmounts(inner)
			}
		}
	}
}

func shortest(amount apiresource.Quantity) apiresource.Quantity {
	decimal := apiresource.NewDecimalQuantity(*amount.AsDec(), apiresource.DecimalSI)
	if binary := apiresource.NewDecimalQuantity(*amount.AsDec(), apiresource.BinarySI); len(binary.String()) < len(decimal.String()) {
		return *binary
	}
	return *decimal
}
