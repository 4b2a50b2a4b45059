//go:build !linux || race

package worker

// These functions do nothing. Only Linux counts mapped memory against a limit, and the race detector maps far more memory
// than a build uses.

func setHardLimit(int64) {}
func liftHardLimit()     {}
