package main

import "github.com/spf13/cobra"

// simFlags holds the sim command's flags.
type simFlags struct {
	demo, headless, stdio, noOpen bool
	mic, wifi                     string
	board                         string
	port                          uint16
}

func newSimCommand() *cobra.Command {
	var flags simFlags
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Run the virtual dial in a browser",
		Long: `Run the dial's own firmware on this computer, attach it to the hub and show it in a browser.

It prints the page's address. Whoever has that address can approve commands, so keep it to yourself.`,
		Example: `  agent-dial sim                  open the dial
  agent-dial sim --demo           try it with sample sessions
  agent-dial sim --mic talk.wav   speak from a file`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runSim(cmd, flags) },
	}
	cmd.Flags().StringVar(&flags.board, "board", "stopwatch", "be this `board`: stopwatch, cardputer or sticks3")
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "play sample sessions, which run nothing")
	cmd.Flags().BoolVar(&flags.headless, "headless", false, "attach to the hub with no page")
	cmd.Flags().BoolVar(&flags.stdio, "stdio", false, "only speak the board's USB byte stream on stdin and stdout")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "print the page's address without opening a browser")
	cmd.Flags().StringVar(&flags.mic, "mic", "", "a 16 kHz, 16-bit mono WAV `file` that stands in for the microphone")
	cmd.Flags().StringVar(&flags.wifi, "wifi", "", "be a dial on Wi-Fi at this `address`, such as 127.0.0.1:47838, and not a local one")
	cmd.Flags().Uint16Var(&flags.port, "port", 0, "serve the page on this loopback `port` (default: any free one)")
	cmd.MarkFlagsMutuallyExclusive("stdio", "demo")
	cmd.MarkFlagsMutuallyExclusive("stdio", "port")
	cmd.MarkFlagsMutuallyExclusive("headless", "port")
	_ = cmd.MarkFlagFilename("mic", "wav") // It fails only for an unknown flag.
	return cmd
}
