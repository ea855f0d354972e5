package gallery

import (
	"strings"

	"agentdial/hostgo/internal/protocol"
	"agentdial/hostgo/internal/protocol/link"
	"agentdial/hostgo/internal/protocol/link/prose"
)

const markdownPlan = "## Retry failed webhooks\n\nA timeout at the customer's end **loses the event** today.\n\n" +
	"1. Add a `delivery_attempts` table, keyed by event and endpoint.\n2. Retry with backoff, five times at most.\n" +
	"3. Show what still fails on the admin page.\n\n### Checks\n\n- A receiver that fails twice\n" +
	"- Yesterday's staging traffic, replayed\n\n```sh\npytest tests/webhooks\n```"

var (
	longCommand = ask(api, protocol.Question{
		Kind: protocol.RequestCommand, Title: "Run command", Folder: "~/src/billing-api", TakesText: true, TakesStop: true,
		Detail: `curl -sS -X POST http://localhost:3000/api/v1/orders -H 'Content-Type: application/json' ` +
			`-d '{"sku":"A-1042","quantity":2}' | jq '.order | {id, total, status}' | tee /tmp/order.json`,
		Reason: "Check the new total with a real order", Always: "Bash(curl:*)",
	})

	edit = ask(shop, protocol.Question{
		Kind: protocol.RequestEdit, Title: "Edit file", Always: "Edit(src/cart/**)", Files: []protocol.FileEdit{{
			Path: "~/src/storefront/cart/total.go",
			Diff: "@ line 41\n \t}\n \tsum := add(items)\n-\treturn sum, nil\n+\trate, err := rates.Lookup(region)\n+\tif err != nil {\n" +
				"+\t\treturn 0, err\n+\t}\n+\t// Round only once.\n+\tsum += sum * rate\n+\treturn round(sum), nil\n }\n",
		}},
	})

	hugeWrite = ask(shop, protocol.Question{Kind: protocol.RequestEdit, Title: "Create file", Files: []protocol.FileEdit{{
		Path: "~/src/storefront/prices.csv", Diff: strings.Repeat("+A-1042,Desk lamp,49.00,EUR\n", 400),
	}}})

	plan = ask(api, protocol.Question{Kind: protocol.RequestPlan, Title: "Approve plan", Detail: markdownPlan, TakesText: true})

	japanese = questions(protocol.Item{
		Q: "キューにはどのデータベースを使いますか？", Options: []string{"使用现有的数据库 ✅", "나중에 결정하기", "Αργότερα 🚀"},
	})

	longQuestion = questions(protocol.Item{
		Q: "The `users.email` column has 214 duplicates that differ only in case, so the unique index cannot be built. " +
			"Some of them have open orders, and eleven have active subscriptions that renew this week. Merging accounts " +
			"cannot be undone, and support has no tool for it. How should I resolve them before the migration runs?",
		Options: []string{"Keep the oldest", "Export a list"}, Hints: []string{"Move the others' orders to it, and disable them"},
		FreeText: true,
	})

	replies     = all(longCommand, tap("Reply"))
	spokenReply = send(link.VoiceTranscript{ID: api, RequestID: "sample", Text: "Use the staging server, not the local one."})

	wholeAnswer = all(tap("Read"), send(link.NewSheets(prose.Blocks("Rewrote the setup guide and fixed **14 broken links**.\n\n"+
		"- `docs/setup.md` now starts from a clean machine\n- The three old guides redirect to it\n"+
		"- A link checker runs on every pull request\n\nTwo links point to a wiki that needs a login, so I could not check them. "+
		"The screenshots still show last year's menu.\n\nShall I retake those too, or open an issue for them?")).Part(link.TextGet{ID: docs})))
)
