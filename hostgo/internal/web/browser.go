package web

import (
	"os/exec"
	"runtime"
)

// LaunchBrowser shows an address in the person's browser. It may not return until a browser that it started exits.
func LaunchBrowser(url string) error {
	opener := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", url)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	opener.SysProcAttr = ownGroup()
	return opener.Run()
}
