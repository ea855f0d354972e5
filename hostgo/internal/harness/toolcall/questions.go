package toolcall

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"agentdial/hostgo/internal/protocol"
)

// Questions reads a list of questions, which harnesses write much alike. It returns nil for a list of another shape,
// and for one that asks for a secret.
func Questions(list json.RawMessage) (items []protocol.Item) {
	var questions []struct {
		Question                        string
		Multiple, MultiSelect, IsSecret bool
		IsOther, Custom                 *bool // Either may rule out the person's own words.
		Options                         []struct{ Label, Description, Preview string }
	}
	if json.Unmarshal(list, &questions) != nil {
		return nil
	}
	for i, question := range questions {
		if question.IsSecret {
			return nil
		}
		item := protocol.Item{Key: strconv.Itoa(i), Q: question.Question, Multi: question.Multiple || question.MultiSelect}
		item.FreeText = *cmp.Or(question.IsOther, question.Custom, new(true))
		for _, option := range question.Options {
			item.Options = append(item.Options, option.Label)
			item.Hints = append(item.Hints, strings.Trim(option.Description+"\n"+option.Preview, "\n"))
		}
		items = append(items, item)
	}
	return items
}

// Answers returns, for each question, the labels that a reply picked and then the person's own words. It returns nil
// if the reply does not answer these questions.
func Answers(items []protocol.Item, reply protocol.Reply) [][]string {
	if reply.Decision != protocol.DecidePick || len(reply.Picks) != len(items) {
		return nil
	}
	answers := make([][]string, len(items))
	for i, item := range items {
		answers[i] = []string{}
		for at, label := range item.Options {
			if slices.Contains(reply.Picks[i], at) {
				answers[i] = append(answers[i], label)
			}
		}
		if i < len(reply.Written) && reply.Written[i] != "" {
			answers[i] = append(answers[i], reply.Written[i])
		}
	}
	return answers
}
