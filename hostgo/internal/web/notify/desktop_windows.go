package notify

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// A toast needs the id of an installed program, so these are PowerShell's.
const (
	prelude = `$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
`
	showScript = prelude + `$xml = $manager::GetTemplateContent('ToastText02')
$lines = $xml.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:NOTICE_TITLE
$lines.Item(1).InnerText = $env:NOTICE_BODY
$toast = [Windows.UI.Notifications.ToastNotification]::new($xml)
$toast.Tag = $env:NOTICE_TAG
$toast.Group = 'agent-dial'
$manager::CreateToastNotifier($app).Show($toast)`
	withdrawScript = prelude + `$manager::History.Remove($env:NOTICE_TAG, 'agent-dial', $app)`
)

// Desktop shows notices as toasts, which do not report a click.
type Desktop struct {
	Clicked func(session string)
}

// Show shows a notice.
func (*Desktop) Show(notice Notice) error { return powerShell(showScript, notice) }

// Withdraw takes a notice back, if it is still there.
func (*Desktop) Withdraw(session string) { _ = powerShell(withdrawScript, Notice{Session: session}) }

// powerShell passes the text in the environment, never as part of the script.
func powerShell(script string, notice Notice) error {
	command := exec.Command("powershell", "-NoProfile", "-NonInteractive", "-Command", script)
	command.Env = append(os.Environ(), "NOTICE_TITLE="+notice.Title, "NOTICE_BODY="+notice.Body, "NOTICE_TAG="+topic(notice.Session))
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return command.Run()
}
