package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapFloor is the size below which the heap is not worth collecting. Most
// commands finish under it, and a busy server collects a fifth as often.
const heapFloor = 24 << 20

// keepHeapFloor raises the collector's own floor of 4 MB. It has no setting for
// that, so its percentage is chosen anew after each collection.
func keepHeapFloor() {
	// A large heap is mostly the long lines of logs, which call for collecting a little early.
	const usualFloor, leastPercent = 4 << 20, 75
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*heapFloor/max(live[0].Value.Uint64(), usualFloor))-100))
	runtime.AddCleanup(new([32]byte), func(struct{}) { keepHeapFloor() }, struct{}{})
}
