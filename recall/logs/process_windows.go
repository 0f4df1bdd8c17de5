package logs

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func exists(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}

// locked reports whether a process holds a lock on the file, which bars reading it.
func locked(path string) bool {
	_, err := os.ReadFile(path)
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
