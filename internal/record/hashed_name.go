package record

import (
	"fmt"
	"regexp"
)

// BaseNameAnnotation holds a template's name from before machine-template-hasher added a digest to it.
const BaseNameAnnotation = AnnotationPrefix + "base-name"

// DigestLength is the number of hex digits at the end of a hashed name. Changing it would replace users' machines.
const DigestLength = 8

var hashedName = regexp.MustCompile(fmt.Sprintf(`^(.+)-[0-9a-f]{%d}$`, DigestLength))

// StemOf returns a name without its digest: workers-413d6a8c gives workers. It returns "" if the name does not end in a
// digest.
func StemOf(name string) string {
	if parts := hashedName.FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return ""
}
