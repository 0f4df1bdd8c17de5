//go:build unix

package proc

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// hold makes the shell wait for a line on descriptor 3. If the starter dies
// first, the pipe closes and the command never begins.
const hold = "read -r _ <&3 || exit 125; exec 3<&-; "

func shellArgs(c Command) []string {
	if c.Args != nil {
		return append([]string{"/bin/sh", "-c", hold + `exec "$@"`, "sh"}, c.Args...)
	}
	return []string{"/bin/sh", "-c", hold + c.Script}
}

// startHeld starts cmd, which does nothing until release lets it go on or ends it.
func startHeld(cmd *exec.Cmd) (release func(proceed bool), err error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{r}
	release = func(proceed bool) {
		if proceed {
			_, _ = w.WriteString("\n") // the shell may have gone already, for a syntax error
		}
		_, _ = r.Close(), w.Close()
	}
	if err := cmd.Start(); err != nil {
		release(false)
		return nil, err
	}
	return release, nil
}

// process is a row of the system's process table.
type process struct{ pid, parent, group int }

// descendantGroups returns leader's group and those that its descendants have
// made, as agents do for each of their own commands.
func descendantGroups(leader int) []int {
	table := processes()
	groups, found := []int{leader}, map[int]bool{leader: true}
	for grew := true; grew; {
		grew = false
		for _, p := range table {
			if !found[p.pid] && (found[p.parent] || found[p.group]) {
				found[p.pid], grew = true, true
				if !slices.Contains(groups, p.group) {
					groups = append(groups, p.group)
				}
			}
		}
	}
	return groups
}

func populated(group int) bool { return syscall.Kill(-group, 0) == nil }

func terminate(groups []int) { signal(groups, syscall.SIGTERM) }
func kill(groups []int)      { signal(groups, syscall.SIGKILL) }

func signal(groups []int, sig syscall.Signal) {
	for _, group := range groups {
		if group > 1 { // 0 and 1 would mean this group and every process
			_ = syscall.Kill(-group, sig) // fails if the group has gone
		}
	}
}
