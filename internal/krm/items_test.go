package krm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// disk returns a list item that starts with the field and has a label of its own, which the test function stamper
// overwrites.
func disk(field, label string) string {
	return "- " + field + "\n  metadata:\n    labels:\n      a: " + label + "\n"
}

func TestUndoGivesEachItemItsOwnValue(t *testing.T) {
	type listEdit struct{ disks, old, new, want string }
	gpu, cpu := disk("groupName: gpu", "research"), disk("groupName: cpu", "etl")
	for name, edit := range map[string]listEdit{
		"the first is deleted": {gpu + cpu, disk("groupName: gpu", "x"), "", cpu},
		"they are swapped": {
			gpu + cpu, disk("groupName: gpu", "x") + disk("groupName: cpu", "x"),
			disk("groupName: cpu", "x") + disk("groupName: gpu", "x"), cpu + gpu,
		},
		"one is renamed": {gpu + cpu, "groupName: gpu", "groupName: gpu-2", disk("groupName: gpu-2", "research") + cpu},
		"both are renamed": {
			disk("name: root-v1", "one") + disk("name: data-v1", "two"), "-v1\n", "-v2\n",
			disk("name: root-v2", "one") + disk("name: data-v2", "two"),
		},
		"one gets a name": {disk("size: big", "mine"), "size: big", "name: root", disk("name: root", "mine")},
		"they get one name": {
			gpu + cpu, "groupName: cpu", "groupName: gpu", gpu + disk("groupName: gpu", "etl"),
		},
		"a named one takes the index of a deleted one": {disk("size: big", "mine") + cpu, disk("size: big", "x"), "", cpu},
		"one that had the value by hand stays":         {disk("name: root", "one") + disk("name: data", "x"), disk("name: root", "x"), "", disk("name: data", "x")},
		"one is replaced by an item without the value": {gpu, disk("groupName: gpu", "x"), cpu, cpu},
	} {
		t.Run(name, func(t *testing.T) {
			const stamping = "{labels: {a: x}}"
			stamped := apply(t, child+"disks:\n"+edit.disks, stamping)
			assert.Contains(t, stamped, edit.old)
			edited, want := strings.ReplaceAll(stamped, edit.old, edit.new), child+"disks:\n"+edit.want

			assert.Equal(t, want, apply(t, edited, "{}"))
			assert.Equal(t, apply(t, want, stamping), apply(t, edited, stamping), "the record differs from that of a first run")
		})
	}
}
