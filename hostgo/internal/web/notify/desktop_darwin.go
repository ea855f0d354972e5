package notify

import "os/exec"

// Desktop shows notices through AppleScript, which can neither take one back nor report a click.
type Desktop struct {
	Clicked func(session string)
}

// Show shows a notice. Its text goes as arguments, never as part of the script.
func (*Desktop) Show(notice Notice) error {
	const script = "on run {heading, body}\ndisplay notification body with title heading\nend run"
	return exec.Command("osascript", "-e", script, "--", notice.Title, notice.Body).Run()
}

// Withdraw does nothing.
func (*Desktop) Withdraw(string) {}
