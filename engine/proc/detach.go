package proc

import (
	"os/exec"
	"path/filepath"
)

// Detach starts a helper that outlives this process, its terminal and its
// client. It inherits the environment; its standard streams are the null device.
func Detach(executable string, args ...string) error {
	cmd := exec.Command(executable, args...) //nolint:noctx // it must outlive every context
	// The starter's folder may be gone, or want to be.
	cmd.Dir, cmd.SysProcAttr = filepath.Dir(executable), detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	// A long-lived server would otherwise collect zombies.
	go func() { _ = cmd.Wait() }()
	return nil
}
