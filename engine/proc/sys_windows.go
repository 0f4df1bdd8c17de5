package proc

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

func ownGroup() *syscall.SysProcAttr { return detached() }

// shellArgs uses sh here too, as Git for Windows installs it, so that a workflow means the same everywhere.
func shellArgs(c Command) []string {
	if c.Args != nil {
		return c.Args
	}
	return []string{"sh", "-c", c.Script}
}

// startHeld cannot hold a process here: Windows passes on no extra descriptors.
func startHeld(cmd *exec.Cmd) (release func(proceed bool), err error) {
	return func(proceed bool) {
		if !proceed {
			terminate([]int{cmd.Process.Pid})
		}
	}, cmd.Start()
}

func identity(pid int) string {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, unused windows.Filetime
	if windows.GetProcessTimes(handle, &created, &unused, &unused, &unused) != nil {
		return ""
	}
	return strconv.FormatInt(created.Nanoseconds(), 10)
}

// bootID is not needed where start times are absolute.
func bootID() string { return "" }

func descendantGroups(leader int) []int { return []int{leader} }

func populated(int) bool { return false }

func terminate(leaders []int) {
	for _, pid := range leaders {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run() //nolint:noctx // it runs because a context ended
	}
}

// kill has nothing to do. There are no groups to outlive their leader, whose
// pid may be a stranger's by now, and terminate has left nobody to insist with.
func kill([]int) {}
