package remote

import "regexp"

// credentials matches the secrets in an address: the user:password@ part, or a query parameter such as token=abc.
var credentials = regexp.MustCompile(`(://)[^/\s]+@|([?&](?i:[a-z_-]*(?:token|key|secret|password|signature|sig))=)[^&\s"']+`)

// WithoutCredentials takes the passwords and tokens out of the addresses in a text.
func WithoutCredentials(text string) string { return credentials.ReplaceAllString(text, "$1$2") }
