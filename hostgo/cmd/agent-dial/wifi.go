package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/zalando/go-keyring"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/protocol"
)

const (
	// joinWait covers a scan of every channel, the handshake and DHCP, twice over.
	joinWait = 30 * time.Second
	// passwordBytes is far more than any password, so that one that is too long is refused and never cut.
	passwordBytes = 1024
)

type wifiFlags struct{ keychain, open, off bool }

func newWiFiCommand() *cobra.Command {
	var flags wifiFlags
	cmd := &cobra.Command{
		Use:   "wifi NETWORK",
		Short: "Give the dial on USB a Wi-Fi network",
		Long: `Give the dial on USB a 2.4 GHz Wi-Fi network, so that it goes on working unplugged.

The password comes from a prompt, from stdin or from the system keychain. It is never an argument.`,
		Example: `  agent-dial wifi "Home"                  ask for the password
  pass show wifi | agent-dial wifi "Home"
  agent-dial wifi --keychain "Home"
  agent-dial wifi --off`,
		// Cobra's own checks would quote a stray argument, which may be the password.
		Args: func(_ *cobra.Command, args []string) error {
			if flags.off && len(args) == 0 || !flags.off && len(args) == 1 && args[0] != "" {
				return nil
			}
			return errors.New("give one network's name, in quotes if it has spaces, or --off; the password is never an argument")
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runWiFi(cmd, strings.Join(args, ""), flags) },
	}
	cmd.Flags().BoolVar(&flags.keychain, "keychain", false, "take the password from the system keychain")
	cmd.Flags().BoolVar(&flags.open, "open", false, "the network has no password")
	cmd.Flags().BoolVar(&flags.off, "off", false, "make the dial forget its network")
	cmd.MarkFlagsMutuallyExclusive("keychain", "open", "off")
	return cmd
}

func runWiFi(cmd *cobra.Command, ssid string, flags wifiFlags) error {
	ctx, request := cmd.Context(), protocol.WiFi{SSID: ssid}
	if err := request.Check(); err != nil {
		return exitError{exitUsage, err}
	}
	hub, err := awaitBoard(ctx)
	if err != nil {
		return err
	}
	hasRadio := func(dials []protocol.DialStatus) bool { return networkOf(dials).State != "" }
	if err := awaitDials(ctx, hub, hasRadio, errors.New(protocol.NoRadio)); err != nil {
		return err
	}
	if !flags.off && !flags.open {
		if request.Pass, err = readPassword(cmd, ssid, flags.keychain); err != nil {
			return err
		}
	}
	if err := request.Check(); err != nil {
		return exitError{exitUsage, err}
	}
	if err := hub.Do(ctx, request); err != nil {
		return err
	}
	return reportJoining(ctx, hub, cmd.OutOrStdout())
}

func networkOf(dials []protocol.DialStatus) protocol.NetworkStatus {
	if i := slices.IndexFunc(dials, func(d protocol.DialStatus) bool { return d.Network.State != "" }); i >= 0 {
		return dials[i].Network
	}
	return protocol.NetworkStatus{}
}

func readPassword(cmd *cobra.Command, ssid string, keychain bool) (password string, err error) {
	switch {
	case keychain:
		password, err = keychainPassword(ssid)
	case isTerminal(cmd.InOrStdin()):
		cmd.PrintErr("Password (not shown): ")
		defer cmd.PrintErrln()
		password, err = readHidden(cmd.Context())
	default:
		var input []byte
		input, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), passwordBytes))
		// A password may begin or end with spaces, so only what an editor adds is dropped.
		password = strings.TrimRight(strings.TrimPrefix(string(input), "\uFEFF"), "\r\n")
	}
	if err == nil && password == "" {
		err = usageErrorf("the password is empty; for a network that has none, use --open")
	}
	return password, err
}

// keychainPassword reads macOS's own item for a network. Other systems keep theirs out of a user's reach.
func keychainPassword(ssid string) (string, error) {
	service := "agent-dial-wifi"
	if runtime.GOOS == "darwin" {
		service = "AirPort"
	}
	password, err := keyring.Get(service, ssid)
	if err != nil {
		return "", fmt.Errorf("the keychain gave no password for the service %s and the user %q (%w); leave out --keychain to type it",
			service, ssid, err)
	}
	return password, nil
}

func reportJoining(ctx context.Context, hub client.Client, out io.Writer) error {
	var network protocol.NetworkStatus
	for deadline := time.Now().Add(joinWait); time.Now().Before(deadline); time.Sleep(boardPoll) {
		status, err := hub.Status(ctx)
		if err != nil {
			return err
		}
		switch network = networkOf(status.Dials); network.State {
		case protocol.NetworkJoined:
			_, err := fmt.Fprintf(out, "Joined %s as %s.\n", network.SSID, network.IP)
			return err
		case protocol.NetworkUnset:
			_, err := fmt.Fprintln(out, "The dial has forgotten its network.")
			return err
		case protocol.NetworkRefused:
			return fmt.Errorf("%s refused the password; run this again with the right one", network.SSID)
		case protocol.NetworkFailed:
			return errors.New("the dial stored the network, but its radio did not start; 'agent-dial doctor --board' says why")
		case protocol.NetworkUnsaved:
			return errors.New("the dial could not store the network; 'agent-dial monitor' shows its log")
		}
	}
	if network.State == protocol.NetworkAbsent {
		return fmt.Errorf("the dial finds no %s, and goes on looking; check the name, and that it has 2.4 GHz", network.SSID)
	}
	return errors.New("the dial has not joined yet; 'agent-dial status' shows how it goes on")
}
