package harnesstest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/testkit/modeltest"
	"agentdial/hostgo/internal/testkit/testenv"
)

// A Pinned is a pinned harness that is set up to use a mock model. One that speaks ACP also asks before a command or an edit.
type Pinned struct {
	Command, Env []string
	// ACP is the argument that makes it speak the Agent Client Protocol.
	ACP string
	// Settings is the file that was written for it, if any.
	Settings string
	shell    string // its tool for commands
}

// Shell returns the reply that runs a command.
func (p Pinned) Shell(command string) modeltest.Reply {
	return modeltest.Use(p.shell, map[string]any{"command": command, "description": "To see"})
}

// SetUp writes a harness's settings into a scratch home.
func SetUp(t testing.TB, name, home, project, model string) Pinned {
	t.Helper()
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	binary := func(file string) []string { return []string{NeedPinned(t, fmt.Sprintf(file, platform))} }
	script := func(file string) []string { return []string{NeedNode(t), NeedPinned(t, file)} }
	write := func(file, content string) string {
		WriteFile(t, filepath.Join(home, file), content, 0o600)
		return filepath.Join(home, file)
	}
	const quiet = `"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}`

	switch name {
	case "gemini":
		write(".gemini/trustedFolders.json", `{`+strconv.Quote(project)+`: "TRUST_FOLDER"}`)
		return Pinned{
			append(script("@google/gemini-cli/bundle/gemini.js"), "-m", "gemini-2.5-flash"),
			[]string{"GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL=" + model, "GEMINI_CLI_NO_RELAUNCH=true"}, "--acp",
			write(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, `+quiet+`}`), "run_shell_command",
		}
	case "qwen":
		return Pinned{
			script("@qwen-code/qwen-code/cli-entry.js"),
			[]string{"OPENAI_API_KEY=made-up", "OPENAI_BASE_URL=" + model + "/v1", "OPENAI_MODEL=mock-1"}, "--acp",
			write(".qwen/settings.json", `{"security": {"auth": {"selectedType": "openai"}}, `+quiet+
				`, "tools": {"approvalMode": "default", "useRipgrep": false}}`), "run_shell_command",
		}
	case "copilot":
		// It unpacks 235 MB into its cache, so all tests share one.
		cache := "XDG_CACHE_HOME=" + testenv.Path("build", "test", "cache")
		return Pinned{
			binary("@github/copilot-%s/copilot"),
			[]string{"COPILOT_PROVIDER_BASE_URL=" + model + "/v1", "COPILOT_MODEL=mock-1", "COPILOT_OFFLINE=true", cache}, "--acp",
			write(".copilot/config.json", `{"trustedFolders": [`+strconv.Quote(project)+`]}`), "bash",
		}
	case "kilo", "opencode":
		file := map[string]string{"kilo": "@kilocode/cli-%s/bin/kilo", "opencode": "opencode-%s/bin/opencode"}[name]
		off := strings.ToUpper(name) + "_DISABLE_"
		return Pinned{
			binary(file), []string{off + "AUTOUPDATE=1", off + "MODELS_FETCH=1", off + "DEFAULT_PLUGINS=1", "npm_config_offline=true"}, "acp",
			write(".config/"+name+"/"+name+".json", `{"model": "mock/mock-1", "permission": {"bash": "ask", "edit": "ask"},
				"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"mock-1": {"limit": {"context": 100000, "output": 4000}}},
					"options": {"baseURL": "`+model+`/v1", "apiKey": "made-up"}}}}`), "bash",
		}
	case "pi":
		return Pinned{
			append(script("@earendil-works/pi-coding-agent/dist/bundle/cli.js"), "--provider", "mock", "--model", "mock-1"),
			[]string{"PI_OFFLINE=1", "PI_TELEMETRY=0"}, "",
			write(".pi/agent/models.json", `{"providers": {"mock": {"baseUrl": "`+model+`/v1", "api": "openai-completions",
				"apiKey": "made-up", "models": [{"id": "mock-1"}]}}}`), "bash",
		}
	case "codex":
		programs, _ := filepath.Glob(binary("@openai/codex-%s/vendor")[0] + "/*/bin/codex")
		return Pinned{programs, []string{"MOCK_KEY=made-up"}, "", write(".codex/config.toml", `model = "mock-1"
			model_provider = "mock"
			sandbox_mode = "danger-full-access"
			analytics.enabled = false
			model_providers.mock = { name = "mock", base_url = "`+model+`/v1", env_key = "MOCK_KEY", wire_api = "responses" }`), ""}
	case "kimi":
		return Pinned{
			script("@moonshot-ai/kimi-code/dist/main.mjs"), nil, "acp",
			write(".kimi-code/config.toml", "default_model = \"mock\"\n\n"+
				"[providers.mock]\ntype = \"openai\"\nbase_url = \""+model+"/v1\"\napi_key = \"made-up\"\n\n"+
				"[models.mock]\nprovider = \"mock\"\nmodel = \"mock-1\"\nmax_context_size = 100000\n"), "Bash",
		}
	case "goose":
		return Pinned{binary("@aaif/goose-binary-%s/bin/goose"), []string{
			"GOOSE_PROVIDER=openai", "GOOSE_MODEL=mock-1", "OPENAI_HOST=" + model, "OPENAI_API_KEY=made-up",
			"GOOSE_MODE=approve", "GOOSE_DISABLE_KEYRING=1", "GOOSE_TELEMETRY_ENABLED=false",
		}, "acp", "", "shell"}
	}
	t.Fatalf("no harness is pinned as %q", name)
	return Pinned{}
}

// SetUp sets a pinned harness up in the agent's home and environment.
func (a *Agent) SetUp(name string) Pinned {
	a.T.Helper()
	pinned := SetUp(a.T, name, a.Home, a.Project, a.Model.URL)
	a.Env = append(a.Env, pinned.Env...)
	return pinned
}

// Open runs a pinned harness at a terminal, and waits for a text on its first screen.
func (a *Agent) Open(pinned Pinned, greeting string, args ...string) {
	a.T.Helper()
	cmd := exec.Command(pinned.Command[0], slices.Concat(pinned.Command[1:], args)...)
	cmd.Env, cmd.Dir = a.Env, a.Project
	a.Terminal = OpenTerminal(a.T, cmd)
	a.Await(greeting)
}

// Type is Prompt for a harness that takes an Enter which comes soon after other keys for a pasted line break.
func (a *Agent) Type(cue string, replies ...modeltest.Reply) {
	a.T.Helper()
	a.Script(cue, replies...)
	a.Press(cue)
	a.Await(cue)
	a.PressUntil(Enter, func() bool { return strings.Contains(a.Model.Heard(), cue) })
}

// AwaitActivity waits until there is one session, which works with this line.
func (a *Agent) AwaitActivity(line string) {
	a.T.Helper()
	a.AwaitOne("shows "+line, func(s protocol.SessionStatus) bool { return s.State == "working" && s.Activity == line })
}

// Question returns the input of a tool that asks for a database, as most harnesses take it.
func Question() map[string]any {
	return map[string]any{"questions": []map[string]any{{
		"question": "Which database?", "header": "Store",
		"options": []map[string]any{{"label": "Postgres", "description": "Large"}, {"label": "SQLite", "description": "Small"}},
	}}}
}
