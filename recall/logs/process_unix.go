//go:build unix

package logs

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
)

func exists(pid int) bool { return syscall.Kill(pid, 0) == nil }

// locked reports whether a process holds a flock on the file. It never takes
// the lock, since that could turn its owner away.
func locked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	if runtime.GOOS != "linux" {
		// On macOS and the BSDs, the two kinds of lock see each other.
		lock := syscall.Flock_t{Type: syscall.F_WRLCK}
		return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
	}
	var stat syscall.Stat_t
	locks, err := os.ReadFile("/proc/locks")
	// The device is not compared: on overlay and btrfs file systems, stat gives another.
	return errors.Join(err, syscall.Fstat(int(file.Fd()), &stat)) == nil && strings.Contains(string(locks), fmt.Sprintf(":%d ", stat.Ino))
}
