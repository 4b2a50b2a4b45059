package change

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Edit is the change to an object that exists before and after, together with the API server's answer to the update.
type Edit struct {
	*Change
	*apply.Update
	// Sent has the changed fields, except those that the deployer is set never to write, as by Argo CD's
	// RespectIgnoreDifferences.
	Sent  []fields.Change
	Kinds kinds.Table
	Row   *kinds.Row
}

// NewEdit returns the Edit for a change. It also adds to the change the fields that differ in the stored object.
func NewEdit(c *Change, update *apply.Update, table kinds.Table) *Edit {
	for _, field := range update.Changed {
		c.Fields = append(c.Fields, Field{Change: field})
	}
	return &Edit{Change: c, Update: update, Sent: update.Changed, Kinds: table, Row: table.Of(c.ID.GroupKind)}
}
