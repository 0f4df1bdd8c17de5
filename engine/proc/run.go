// Package proc starts processes so that they can always be stopped, and tells
// whether other SoloFlow processes are alive.
//
// A command leads a process group of its own. Stopping it stops its descendants, and
// nothing in its group outlives it. With an [Owner], it is on that owner's list
// before it does anything, so it can be stopped even if the owner is killed.
package proc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// grace is the time between asking processes to stop and killing them.
const grace = 2 * time.Second

// Command is a process to run.
type Command struct {
	Script         string   // for the system's shell
	Args           []string // a program and its arguments, instead of Script
	Dir            string
	Env            []string // nil for this process's
	Stdin          string
	Stdout, Stderr io.Writer
	Owner          *Owner // may be nil
	// Before, if set, runs while the shell loads. The command begins only if it succeeds.
	Before func() error
}

// Run runs the command to its end, or until ctx is done. The error is an
// [exec.ExitError] if it started and failed.
func (c Command) Run(ctx context.Context) error {
	args := shellArgs(c)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, c.Stdout, c.Stderr
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	cmd.SysProcAttr, cmd.WaitDelay = ownGroup(), grace
	var (
		groups   []int
		deadline time.Time
	)
	cmd.Cancel = func() error {
		groups, deadline = descendantGroups(cmd.Process.Pid), time.Now().Add(grace)
		terminate(groups)
		return nil
	}
	release, err := startHeld(cmd)
	if err != nil {
		return err
	}
	pid := cmd.Process.Pid
	held := c.Owner.note(pid, identity(pid))
	if held == nil && c.Before != nil {
		held = c.Before()
	}
	release(held == nil)
	err = cmd.Wait()
	// The shell is quick to go, and its children may still be tidying up.
	for time.Now().Before(deadline) && slices.ContainsFunc(groups, populated) {
		time.Sleep(10 * time.Millisecond)
	}
	kill(append(groups, pid))
	_ = c.Owner.note(pid, "") // at worst, a reaper looks for a process that has gone
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // it succeeded, and something that it left behind held its output open
	}
	return cmp.Or(held, err)
}
