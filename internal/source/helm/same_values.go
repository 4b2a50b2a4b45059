package helm

import (
	"bytes"
	"reflect"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

// AreSameValues reports whether Helm reads the same values from two texts. It reports false if Helm cannot read one.
func AreSameValues(a, b []byte) bool {
	first, firstErr := loader.LoadValues(bytes.NewReader(a))
	second, secondErr := loader.LoadValues(bytes.NewReader(b))
	return firstErr == nil && secondErr == nil && reflect.DeepEqual(first, second)
}
