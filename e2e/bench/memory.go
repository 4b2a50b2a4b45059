package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const sampleEvery = 50 * time.Millisecond

// watchMemory starts to sample the total resident memory of a process and its descendants. Calling peak stops
// the sampling and returns the highest total, which is 0 on a system without Linux's /proc.
func watchMemory(pid int) (peak func() int64) {
	result := make(chan int64)
	go func() {
		var highest int64
		for ticks := time.Tick(sampleEvery); ; {
			select {
			case <-ticks:
				highest = max(highest, residentBytes(fmt.Sprint("/proc/", pid), nil))
			case result <- highest:
				return
			}
		}
	}()
	return func() int64 { return <-result }
}

// residentBytes returns the resident memory of a process, given as /proc/PID, and of its descendants. It
// ignores errors, since a process may end at any moment.
func residentBytes(process string, parentCommand []byte) int64 {
	command, _ := os.ReadFile(process + "/cmdline")
	if bytes.Equal(command, parentCommand) { // A child shares its parent's memory until it has started its own program.
		return 0
	}
	var mapped, resident int64
	pages, _ := os.ReadFile(process + "/statm")
	_, _ = fmt.Sscan(string(pages), &mapped, &resident)
	total := resident * int64(os.Getpagesize())
	lists, _ := filepath.Glob(process + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentBytes("/proc/"+child, command)
		}
	}
	return total
}
