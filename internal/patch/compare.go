package patch

import (
	"github.com/aymanbagabas/go-udiff/lcs"
)

// compare returns the runs of lines that differ. The diff library gives up on a minimal answer after a hundred
// differences, and a large file may have thousands. compare therefore hands it one short stretch of the file at a time.
func compare(before, after []string) []lcs.Diff {
	var diffs []lcs.Diff
	for i, j := 0, 0; i < len(before) || j < len(after); {
		if i < len(before) && j < len(after) && before[i] == after[j] {
			i, j = i+1, j+1
			continue
		}
		skipBefore, skipAfter := nextAgreement(before[i:], after[j:])
		for _, d := range lcs.DiffLines(before[i:i+skipBefore], after[j:j+skipAfter]) {
			diffs = append(diffs, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
		}
		i, j = i+skipBefore, j+skipAfter
	}
	return diffs
}

// agreement is a run of lines. If both texts have the same run, they are taken to be in step again.
type agreement [3]string

// nextAgreement returns the nearest indexes at which both texts have the same three lines, or else the ends of the
// texts. Its cost is proportional to the distance to that place.
func nextAgreement(before, after []string) (i, j int) {
	const size = len(agreement{})
	i, j = len(before), len(after)
	inBefore, inAfter := map[agreement]int{}, map[agreement]int{}
	for at := 0; at < i+j && at+size <= max(len(before), len(after)); at++ {
		if at+size <= len(before) {
			if other, found := meet(before, at, inBefore, inAfter); found && at+other < i+j {
				i, j = at, other
			}
		}
		if at+size <= len(after) {
			if other, found := meet(after, at, inAfter, inBefore); found && at+other < i+j {
				i, j = other, at
			}
		}
	}
	return i, j
}

// meet looks up the three lines that start at lines[at]. The two maps, one for each text, hold the index at which each run
// of three lines first appeared. meet adds the run to this text's map (own), and returns the run's index in the other
// text, if it has appeared there.
func meet(lines []string, at int, own, other map[agreement]int) (int, bool) {
	key := agreement(lines[at:])
	if _, known := own[key]; !known {
		own[key] = at
	}
	place, found := other[key]
	return place, found
}
