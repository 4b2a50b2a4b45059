package syncpolicy

import (
	"cmp"

	"github.com/kascade/kascade/internal/manifest"
)

// ApplicationsSync says what an ApplicationSet may do to its Applications. The controller's --policy flag overrides it,
// and Git does not show that flag.
type ApplicationsSync string

// ApplicationsSyncOf returns an ApplicationSet's setting, or the default if it has none.
func ApplicationsSyncOf(set *manifest.Object) ApplicationsSync {
	return ApplicationsSync(cmp.Or(set.Node().Get("spec", "syncPolicy", "applicationsSync").Text(), "sync"))
}

// Deletes reports whether the set deletes an Application that it no longer generates.
func (s ApplicationsSync) Deletes() bool { return s != "create-only" && s != "create-update" }

// Updates reports whether the set changes an Application that already exists.
func (s ApplicationsSync) Updates() bool { return s != "create-only" && s != "create-delete" }
