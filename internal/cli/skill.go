package cli

import "github.com/spf13/cobra"

func (c *cli) skillCommands() []*cobra.Command { return nil }
