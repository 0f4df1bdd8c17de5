package cli

import "github.com/spf13/cobra"

func (c *cli) setupCommands() []*cobra.Command { return nil }
