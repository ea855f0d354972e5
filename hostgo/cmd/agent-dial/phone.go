package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/web/service"
)

func newPhoneCommand() *cobra.Command {
	var phone home.Phone
	var port uint16
	cmd := &cobra.Command{
		Use:   "phone",
		Short: "Pair a phone with the desk page",
		Long: `Serve the desk page to phones, and show a QR code that pairs one, once, within five minutes.

On the local network the page has a certificate of its own, which the phone warns of. Behind your own HTTPS tunnel it
has the tunnel's, and can also wake the phone.`,
		Example: `  agent-dial phone
  agent-dial phone --url https://desk.example.ts.net
  agent-dial phone list
  agent-dial phone revoke iphone-k7qa
  agent-dial phone off`,
		Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) (err error) {
			if phone.Port = int(port); cmd.Flags().Changed("url") {
				if phone.URL, err = service.TunnelOrigin(phone.URL); err != nil {
					return usageErrorf("--url: %w", err)
				}
			}
			paired, err := callDesk(cmd, dir, service.Command{Act: service.PairPhone, Phone: phone})
			if err != nil {
				return err
			}
			return printPairing(cmd, paired)
		}),
	}
	cmd.Flags().StringVar(&phone.URL, "url", "", "the https:// `address` of your own tunnel to this computer")
	cmd.Flags().StringVar(&phone.Address, "address", "", "this computer's `IP` on the local network (default: its first private one)")
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on this `port` (default: the last one, or any free one)")
	cmd.MarkFlagsMutuallyExclusive("url", "address")
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the paired phones and browsers", Args: cobra.NoArgs, RunE: inHome(listDevices),
	}, &cobra.Command{
		Use: "revoke NAME", Short: "Unpair a phone or browser, at once", Args: argCount(1, 1),
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, args []string) error {
			return service.Apply(cmd.Context(), dir, service.Command{Act: service.Revoke, Name: args[0]})
		}),
	}, &cobra.Command{
		Use: "off", Short: "Stop serving phones, and unpair them all", Args: cobra.NoArgs,
		RunE: inHome(func(cmd *cobra.Command, dir home.Dir, _ []string) error {
			return service.Apply(cmd.Context(), dir, service.Command{Act: service.PhonesOff})
		}),
	})
	return cmd
}

// printPairing keeps stdout for the link.
func printPairing(cmd *cobra.Command, paired service.Result) error {
	if err := printQR(cmd.ErrOrStderr(), paired.Link); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), paired.Link)
	cmd.PrintErrf("\nScan it within %.0f minutes. It pairs one device, which can then approve commands.\n", service.TicketLife.Minutes())
	if paired.Fingerprint != "" {
		cmd.PrintErrf("The phone will warn of an unknown certificate. Go on only if its SHA-256 is\n  %s\n", paired.Fingerprint)
	} else {
		cmd.PrintErrf("Your tunnel must lead to http://127.0.0.1:%d, for example:\n  tailscale serve --bg %[1]d\n", paired.PhonePort)
	}
	return nil
}

// printQR sets both colours, since a camera needs dark on light whatever the terminal's theme.
func printQR(out io.Writer, text string) error {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return err
	}
	for line := range strings.Lines(code.ToSmallString(true)) {
		fmt.Fprintf(out, "\x1b[30;107m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
	}
	return nil
}

func listDevices(cmd *cobra.Command, dir home.Dir, _ []string) error {
	desk, err := dir.Desk()
	if err != nil {
		return err
	}
	if len(desk.Devices) == 0 {
		cmd.PrintErrln("Nothing is paired. `agent-dial open` pairs a browser, and `agent-dial phone` a phone.")
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, device := range desk.Devices {
		kind := "browser on this computer"
		if device.Push.Endpoint != "" {
			kind = "phone, with notifications"
		} else if device.Phone {
			kind = "phone"
		}
		fmt.Fprintf(table, "%s\t%s\tpaired %s\n", device.Name, kind, device.Paired.Local().Format(time.DateTime))
	}
	return table.Flush()
}
