package change

import (
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/plan/apply"
	"github.com/kascade/kascade/internal/plan/fields"
)

// Edit is the change to an object that is on both sides, together with the API server's answer to it.
type Edit struct {
	*Change
	*apply.Update
	// Sent are the changed fields, less those that the deployer is set to leave alone.
	Sent  []fields.Change
	Kinds kinds.Table
	Row   *kinds.Row
}

// NewEdit returns the edit for a change, which gets the fields that differ in the stored object.
func NewEdit(c *Change, update *apply.Update, table kinds.Table) *Edit {
	for _, field := range update.Changed {
		c.Fields = append(c.Fields, Field{Change: field})
	}
	return &Edit{Change: c, Update: update, Sent: update.Changed, Kinds: table, Row: table.Of(c.ID.GroupKind)}
}
