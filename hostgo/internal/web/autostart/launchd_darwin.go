package autostart

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
)

const label = "agent-dial.desk"

func file() (string, error) {
	user, err := os.UserHomeDir()
	return filepath.Join(user, "Library", "LaunchAgents", label+".plist"), err
}

func text(value string) string { return "<string>" + html.EscapeString(value) + "</string>" }

func (s Server) programInFile() string { return text(s.Program) }

func domain() string { return fmt.Sprint("gui/", os.Getuid()) }

// Enable writes the agent's property list, and returns where.
func (s Server) Enable() (string, error) {
	path, err := file()
	if err != nil {
		return "", err
	}
	environment := ""
	for _, entry := range s.environment() {
		environment += "<key>" + entry[0] + "</key>" + text(entry[1])
	}
	return path, write(path, `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key>`+text(label)+`
<key>ProgramArguments</key><array>`+s.programInFile()+text("open")+text("--foreground")+`</array>
<key>EnvironmentVariables</key><dict>`+environment+`</dict>
<key>StandardErrorPath</key>`+text(s.Home.Path("desk.log"))+`
<key>RunAtLoad</key><true/>
<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`)
}

// StartNow has launchd start the server, so that it also restarts it.
func (Server) StartNow() error {
	path, err := file()
	if err != nil {
		return err
	}
	_ = run("launchctl", "bootout", domain()+"/"+label) // It fails unless an earlier one is loaded.
	return run("launchctl", "bootstrap", domain(), path)
}

// Disable removes the property list. A server that is running goes on.
func (Server) Disable() error {
	path, err := file()
	if err != nil {
		return err
	}
	return remove(path)
}
