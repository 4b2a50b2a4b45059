package helm

import (
	"reflect"

	"github.com/mitchellh/copystructure"
	"helm.sh/helm/v4/pkg/chart/common"
)

// deepCopy is a faster form of Sprig's function of that name, which copies by reflection. When a chart calls deepCopy on
// its whole context, Sprig copies the chart's files byte by byte. That can take nine tenths of the render time.
func deepCopy(value any) (copied any, err error) {
	switch value := value.(type) {
	case string, bool, float64, int, int64:
		return value, nil
	case common.Values:
		return copyMap(value)
	case map[string]any:
		return copyMap(value)
	case []any:
		if value == nil {
			return value, nil
		}
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = copyMember(value[i])
		}
		return items, err
	}
	// This matches .Files by its underlying type, since Helm does not export the real type. No template can change .Files,
	// so it needs no copy.
	if value != nil && reflect.TypeOf(value).ConvertibleTo(reflect.TypeFor[map[string][]byte]()) {
		return value, nil
	}
	return copystructure.Copy(value)
}

func copyMap[Map ~map[string]any](from Map) (to Map, err error) {
	if from == nil {
		return from, nil
	}
	to = make(Map, len(from))
	for key, value := range from {
		if to[key], err = copyMember(value); err != nil {
			return nil, err
		}
	}
	return to, nil
}

// copyMember copies a map's value or a list's item. Sprig accepts null inside a map or list, but not as deepCopy's
// argument.
func copyMember(value any) (any, error) {
	if value == nil {
		return nil, nil
	}
	return deepCopy(value)
}
