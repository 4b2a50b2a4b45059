package apiserver

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kascade/kascade/internal/manifest"
)

// Edit is two manifests of one object, which are applied one after the other.
type Edit struct {
	Before, After *manifest.Object
	// LastApplied is the manifest in kubectl's last-applied annotation. It is set only if that is not Before, as when Before
	// was read from a cluster.
	LastApplied *manifest.Object
	// EarlierCRDs are the CRDs that the cluster had when Before was stored. If they do not define Before's kind, the
	// server's own CRDs are used.
	EarlierCRDs []*manifest.Object
	Mode        Mode
	// KeepsUnits leaves each quantity as the server stores it, so 1Gi and 1073741824 differ. Otherwise equal amounts get
	// the same text.
	KeepsUnits bool
}

// Outcome is the result of an edit. It leaves out the problems that the earlier manifest has too, since the real cluster may
// well have accepted the earlier manifest. Callers share an Outcome, and must not change it.
type Outcome struct {
	// Before and After are the object as the server holds it. If the edit is refused, After is what it would have held.
	// A value that the server cannot decode, such as a placeholder for a number, stays as it is written.
	Before, After *manifest.Node
	// Invalid are the problems that the later manifest would also have as a new object. Refused are the problems that only
	// an update has, such as an edit to an immutable field. Refused may include problems that a placeholder causes.
	Invalid, Refused []Problem
	// Dropped are the unknown fields that the server takes out, and Later is as in [Verdict].
	Dropped, Later []Problem
}

type outcomeKey struct {
	version             Version
	earlier, later      *resource
	mode                Mode
	keepsUnits          bool
	before, after, last digest
}

// Update stores the earlier manifest, merges the later one into it as the mode says, and validates the result as an update.
func (s *Server) Update(edit Edit) *Outcome {
	first := s.cache.Server(Cluster{Version: s.version, CRDs: edit.EarlierCRDs})
	if !first.HasSchema(edit.Before) || !s.HasSchema(edit.After) && edit.Before.APIVersion() == edit.After.APIVersion() {
		first = s
	}
	u := &update{Edit: edit, server: s, was: first.Create(edit.Before, edit.Mode), is: s.Create(edit.After, edit.Mode)}
	defer s.version.holdGates()()
	u.earlier, u.later = first.prepare(edit.Before, edit.Mode), s.prepare(edit.After, edit.Mode)
	key := outcomeKey{
		version: s.version, earlier: u.earlier.resource, later: u.later.resource, mode: edit.Mode, keepsUnits: edit.KeepsUnits,
		before: sha256.Sum256(u.earlier.written.JSON()), after: sha256.Sum256(u.later.written.JSON()),
	}
	if edit.LastApplied != nil {
		key.last = sha256.Sum256(edit.LastApplied.Node().JSON())
	}
	outcome := *s.cache.outcomes.Get(key, u.outcome)
	// The cache key does not cover whether the apiVersion is served, so that check is made outside the cache.
	if unserved := slices.DeleteFunc(newIn(u.is.Errors, u.was.Errors), func(p Problem) bool { return p.Cause != NotServed }); len(unserved) > 0 {
		outcome.Invalid, outcome.Refused = unserved, nil
	}
	return &outcome
}

func (s *Server) prepare(object *manifest.Object, mode Mode) *submission {
	r, _ := s.choose(s.lookUp(object), object, mode)
	return r.submit(asSent(object), mode)
}

// update is an edit on its way through the server.
type update struct {
	Edit
	server *Server
	// was and is are the verdicts on Before and on After, each judged as a new object.
	was, is        *Verdict
	earlier, later *submission
	// live is the stored object before the edit, and merged is the object after it. Each is nil if its manifest cannot be
	// decoded.
	live, merged runtime.Object
	// old is the live object as the server reads it back, with the current defaults and CRD. It is nil if the edit could not
	// be validated as an update.
	old runtime.Object
	// unmergeable says why kubectl cannot make a patch.
	unmergeable error
	// wrapped has a problem for each number that is too large for its field. See [update.wrapNumbers].
	wrapped []Problem
}

func (u *update) outcome() *Outcome {
	refused := guarded(u.run)
	keepsUnknown := u.Mode != ClientSideLenient || u.server.version.isAhead() && u.later.schema == nil
	o := &Outcome{
		Before:  u.earlier.restore(u.earlier.read(u.live, u.KeepsUnits), keepsUnknown),
		After:   u.later.restore(u.later.read(u.merged, u.KeepsUnits), keepsUnknown),
		Invalid: slices.DeleteFunc(newIn(u.is.Errors, u.was.Errors), func(p Problem) bool { return p.Cause == NotServed }),
		Later:   newIn(u.is.Later, u.was.Later),
	}
	if !keepsUnknown {
		o.Dropped = slices.DeleteFunc(newIn(u.is.Warnings, u.was.Warnings), func(p Problem) bool { return p.Cause != UnknownField })
	}
	switch {
	case u.unmergeable != nil && len(o.Invalid) == 0:
		o.Refused = []Problem{{
			Cause: NotMergeable, Message: "kubectl apply cannot merge it with the stored object: " + aside.ReplaceAllString(u.unmergeable.Error(), ""),
			Remedy: "give each item of a list its own key, or apply it server-side",
		}}
	case u.old != nil:
		// The server lets an object keep some faults that it would refuse in a new one.
		forgiven := newIn(o.Invalid, u.server.verdictOn(u.later, answer{errors: u.beyond(u.earlier, refused)}).Errors)
		o.Invalid, o.Refused = newIn(o.Invalid, forgiven), u.later.locator.problemsOf(u.ofTransition(refused))
	}
	o.Refused = u.earlier.locator.mask(u.later.locator.mask(o.Refused))
	return o
}

// newIn returns the later problems that are not among the earlier problems. It ignores list indexes in paths, so a problem
// that only moves to another item is not new.
func newIn(later, earlier []Problem) []Problem {
	return without(later, earlier, func(p Problem) [2]string { return [2]string{p.Path.String(), p.Message} })
}

// without returns the items that are not among the others. describe gives the path and the text by which they are compared.
func without[T any](all, others []T, describe func(T) [2]string) []T {
	keyOf := func(item T) [2]string {
		key := describe(item)
		return [2]string{manifest.WithoutIndexes(key[0]), key[1]}
	}
	known := map[[2]string]bool{}
	for _, item := range others {
		known[keyOf(item)] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return known[keyOf(item)] })
}

// ofTransition returns the errors that the edit itself causes. It leaves out the errors that the later manifest has as a new
// object. It also leaves out the errors that the server would give for an update that changes nothing.
func (u *update) ofTransition(refused field.ErrorList) field.ErrorList {
	if len(refused) == 0 || len(u.wrapped) > 0 {
		return nil
	}
	atRest := guarded(func() field.ErrorList {
		return u.later.update(u.old.DeepCopyObject(), u.old.DeepCopyObject(), u.family())
	})
	return without(u.beyond(u.later, refused), atRest, describeError)
}

// beyond returns the errors of an update, less those that the given manifest has as a new object.
func (u *update) beyond(own *submission, refused field.ErrorList) field.ErrorList {
	if len(refused) == 0 {
		return nil
	}
	_, alone := own.submit(own.written, u.Mode).create()
	return without(refused, alone.errors, describeError)
}

func describeError(e *field.Error) [2]string {
	value := ""
	if bad := reflect.Indirect(reflect.ValueOf(e.BadValue)); bad.Kind() == reflect.String || bad.CanInt() {
		value = fmt.Sprint(bad)
	}
	return [2]string{e.Field, string(e.Type) + " " + value + " " + e.Detail}
}

// family returns the cluster's primary IP family. It goes by the earlier manifest if that names a family or an address.
func (u *update) family() core.IPFamily {
	if spec := u.earlier.written.Get("spec"); spec.Get("ipFamilies").Len() > 0 || spec.Get("clusterIP").Text() != "" && spec.Get("clusterIP").Text() != "None" {
		return familyOf(u.earlier.written)
	}
	return familyOf(u.later.written)
}

func (u *update) run() field.ErrorList {
	isSameType, isServerSide := u.earlier.kind == u.later.kind, u.Mode == ServerSide && u.LastApplied == nil
	u.merged, _ = u.later.decode() // Create has already reported any decoding error.
	u.later.checkMergeable()
	old := u.store(isServerSide)
	// Only a webhook can convert between the versions of a custom resource.
	if old == nil || u.merged == nil || (u.earlier.schema != nil || u.later.schema != nil) && !isSameType {
		if u.merged != nil {
			u.later.resource.create(u.merged, u.family())
		}
		return nil
	}
	// A custom resource that is applied server-side needs no merge. There is only one field manager, so the later manifest
	// replaces the whole object.
	if isSameType && (!isServerSide || u.later.schema == nil) {
		if u.later.schema == nil {
			u.wrapNumbers()
		}
		if merged, err := u.merge(old, isServerSide); err == nil {
			u.merged = merged
		} else if !isServerSide && len(u.was.Errors)+len(u.was.Doubtful)+len(u.is.Doubtful) == 0 {
			u.unmergeable = err
		}
	}
	refused := u.later.update(u.merged, old.DeepCopyObject(), u.family())
	if u.old = old; len(refused) == 0 {
		u.later.problems = newIn(u.later.problems, u.wrapped)
	}
	return refused
}

// wrapNumbers cuts a number that is too large for its field to 32 bits, as the server does when it merges.
func (u *update) wrapNumbers() {
	sent := manifest.NewObject(u.later.sent, "")
	for _, p := range u.later.problems {
		if number, isWhole := u.later.locator.at(p.Path).Int(); isWhole && strings.HasSuffix(p.Message, needOf(reflect.TypeFor[int32]()).what) {
			sent.Root().Follow(p.Path).Set(manifest.NewInt(int(int32(number))))
			u.wrapped = append(u.wrapped, p)
		}
	}
	u.later.sent = sent.Node()
}

// store creates the earlier object, and returns it as the server reads it back, with the current defaults and CRD. It
// returns nil if the object cannot be decoded.
func (u *update) store(isServerSide bool) runtime.Object {
	if u.live, _ = u.earlier.decode(); u.live == nil {
		return nil
	}
	if isServerSide && u.earlier.schema == nil {
		if applied, err := u.earlier.mergeServerSide(nil, u.earlier.sent); err == nil {
			u.live = applied
		}
	}
	u.earlier.resource.create(u.live, u.family())
	settle(u.live)
	versioned, err := u.earlier.versioned(u.live)
	if err != nil {
		return nil
	}
	data, err := json.Marshal(versioned)
	if err != nil {
		return nil
	}
	reader := u.earlier.resource
	if reader.kind == u.later.kind {
		reader = u.later.resource
	}
	old, err := reader.decodeJSON(data)
	if err != nil {
		return nil
	}
	return old
}

func (u *update) merge(old runtime.Object, isServerSide bool) (runtime.Object, error) {
	if isServerSide && u.later.schema == nil {
		return u.later.mergeServerSide(old, u.later.sent)
	}
	last := u.earlier
	if u.LastApplied != nil {
		last = u.earlier.submit(asSent(u.LastApplied), u.Mode)
		if _, err := last.decode(); err != nil {
			return nil, err
		}
	}
	return u.later.mergeClientSide(old, last.sent, u.later.sent)
}

// settle gives a new object the status that its controller would soon set, since some rules for an update depend on it.
// For example, only a bound claim may be resized.
func settle(object runtime.Object) {
	switch o := object.(type) {
	case *core.PersistentVolumeClaim:
		o.Status.Phase, o.Status.Capacity = core.ClaimBound, o.Spec.Resources.Requests.DeepCopy()
		o.Status.CurrentVolumeAttributesClassName = o.Spec.VolumeAttributesClassName
	case *batch.Job:
		if o.Spec.Suspend == nil || !*o.Spec.Suspend {
			o.Status.StartTime = new(metav1.Unix(1, 0))
		} else {
			o.Status.Conditions = []batch.JobCondition{{Type: batch.JobSuspended, Status: core.ConditionTrue}}
		}
	case *apiextensions.CustomResourceDefinition:
		o.Status.AcceptedNames = o.Spec.Names
		o.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
	}
}
