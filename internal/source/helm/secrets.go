package helm

import (
	"fmt"
	"regexp"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/kascade/kascade/internal/phrase"
	"github.com/kascade/kascade/internal/redact"
)

var secretKey = regexp.MustCompile(`(?i)pass|secret|token|key|credential|auth|dsn`)

// hideSecrets returns a message as one line, with secret values masked. A value counts as secret if it lies under a key
// such as password or token.
func hideSecrets(message string, values map[string]any) string {
	var secrets redact.Secrets
	addSecrets(&secrets, values, false)
	return phrase.OneLine(secrets.Mask(message))
}

func addSecrets(secrets *redact.Secrets, value any, isSecret bool) {
	switch value := value.(type) {
	case nil, bool:
	case []any:
		for _, item := range value {
			addSecrets(secrets, item, isSecret)
		}
	case common.Values:
		addSecrets(secrets, value.AsMap(), isSecret)
	case map[string]any:
		name, _ := value["name"].(string) // in {name: DB_PASSWORD, value: x}, the name marks x as secret
		for key, item := range value {
			addSecrets(secrets, item, isSecret || secretKey.MatchString(key) || key == "value" && secretKey.MatchString(name))
		}
	default:
		if !isSecret {
			return
		}
		secrets.Add(fmt.Sprint(value))
		// A template prints 12345678 as 1.2345678e+07, unless the number goes through toJson or int. Both forms are masked.
		if number, isFloat := value.(float64); isFloat {
			secrets.Add(strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
}
