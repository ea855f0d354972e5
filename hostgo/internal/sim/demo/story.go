package demo

import (
	"fmt"
	"slices"

	"agentdial/hostgo/internal/protocol"
)

// sessions are on the dial from the start, each with the recap of an earlier turn.
var sessions = []struct {
	name, branch, recap string
	context             float64 // in percent
}{
	{"shop", "cart", "The cart keeps its items after a reload.", 38},
	{"api", "retries", "Added paging to the orders endpoint.", 61},
	{"docs", "main", "Fixed 12 broken links.", 12},
	{"import", "orders", "Mapped the old columns to the new.", 84},
}

// story asks one thing at a time, and shows each kind of card.
var story = []turn{
	{
		session:  "shop",
		activity: []string{"Read src/cart.ts", "Edit src/cart.test.ts"},
		request: &protocol.Question{
			Kind:   protocol.RequestCommand,
			Title:  "Run command",
			Detail: "npm test",
			Folder: "~/demo/shop",
			Always: "Bash(npm test:*) in ~/demo/shop",
		},
		recap: verdict("All 48 tests pass.", "Left the tests unrun."),
	},
	{
		session:  "api",
		activity: []string{"Grep retry", "Read client/retry.go"},
		request: &protocol.Question{
			Kind:   protocol.RequestEdit,
			Title:  "Edit file",
			Folder: "~/demo/api",
			Files: []protocol.FileEdit{{Path: "client/retry.go", Action: "Edit", Diff: "@@ -18,3 +18,4 @@\n for try := range 5 {\n-  sleep(time.Second)\n" +
				"+  wait := base << try\n+  sleep(jitter(wait))\n }"}},
		},
		recap: verdict("Retries now back off, with jitter.", "Left retry.go as it was."),
	},
	{
		session:  "docs",
		activity: []string{"Read CHANGELOG.md"},
		request: &protocol.Question{Questions: []protocol.Item{
			{Key: "tone", Q: "How long should the release notes be?", Options: []string{"Short", "Detailed"}},
			{Key: "places", Q: "Where should they go?", Multi: true, Options: []string{"Blog", "Email", "Website"}},
		}},
		recap: func(answers map[string]string) string {
			return fmt.Sprintf("%s notes are ready for: %s.", answers["tone"], answers["places"])
		},
	},
	{
		session:  "shop",
		activity: []string{"Read deploy/README.md", "Bash git status"},
		request: &protocol.Question{
			Kind:  protocol.RequestCommand,
			Title: "Run command",
			Detail: "git fetch origin &&\ngit rebase origin/main &&\nnpm ci &&\nnpm run build -- --mode staging &&\n" +
				"rsync -az --delete dist/ staging.example.com:/srv/shop/ &&\n" +
				"ssh staging.example.com 'sudo systemctl restart shop' &&\n" +
				"curl -fsS https://staging.example.com/health &&\nnpm run test:smoke &&\nrm -rf dist",
			Folder: "~/demo/shop",
		},
		recap: verdict("Staging runs the new build.", "Nothing was deployed."),
	},
}

// background is long work that asks nothing, to watch or to stop.
var background = []turn{{
	session:  "import",
	activity: slices.Repeat([]string{"Read orders.csv", "Bash python import.py", "Grep rejected import.log"}, 16),
	recap:    func(map[string]string) string { return "Imported 18,204 orders." },
}}

// verdict returns the recap of a turn that ends in an approval.
func verdict(allowed, denied string) func(map[string]string) string {
	return func(answers map[string]string) string {
		if answers[protocol.DecisionKey] == protocol.Deny {
			return denied
		}
		return allowed
	}
}
