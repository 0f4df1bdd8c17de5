package cli

import "github.com/spf13/cobra"

func (c *cli) memoryCommands() []*cobra.Command { return nil }
