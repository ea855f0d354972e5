//go:build unix && cgo

package soak

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"agentdial/hostgo/internal/protocol"
)

// fate is what becomes of a request.
type fate int

const (
	hurried   fate = iota // The person takes its first choice through diag.act, which skips the guard.
	touched               // The person waits out the guard, and taps another choice.
	withdrawn             // The person reads it and leaves it, and then its asker gives up.
	killed                // Its asker is a process, which gets SIGKILL as the answer lands.
	scripted              // Its asker is a process, which lives to print the answer.
)

const atTerminal = "At terminal"

// job is one request. Its number is in its text and in each of its options.
type job struct {
	number   int
	fate     fate
	question protocol.Question
	choices  []string
	seen     chan struct{}
	see      func()
}

var jobInText = regexp.MustCompile(`job-(\d+)-`)

// jobIn returns the number of the job that a text names, or 0.
func jobIn(text string) int {
	found := jobInText.FindStringSubmatch(text)
	if found == nil {
		return 0
	}
	number, _ := strconv.Atoi(found[1]) // It is all digits.
	return number
}

func newJob(number int, fate fate, random *rand.Rand) *job {
	j := &job{number: number, fate: fate, seen: make(chan struct{})}
	j.see = sync.OnceFunc(func() { close(j.seen) })
	j.question = protocol.Question{RequestID: fmt.Sprint(number), Preview: "waiting"}
	text := fmt.Sprintf("job-%d-x", number)
	if fate < killed && random.IntN(2) == 0 {
		j.choices = []string{protocol.Allow, protocol.Deny}
		j.question.Questions, j.question.Detail = protocol.Approval("Run"), "make "+text
		j.question.Diff = strings.Repeat("+a line that makes the card need several parts\n", 100*(random.IntN(8)/7))
		return j
	}
	for _, colour := range []string{"red", "green", "blue"} {
		j.choices = append(j.choices, fmt.Sprint(colour, " ", number))
	}
	j.question.Questions = []protocol.Item{{Key: protocol.DecisionKey, Q: text, Options: j.choices}}
	return j
}

// ending puts any end of a request into the words of the control that would have caused it.
func ending(answers map[string]string, reason protocol.Reason) string {
	switch {
	case answers != nil:
		return answers[protocol.DecisionKey]
	case reason == protocol.ReasonTerminal:
		return atTerminal
	}
	return "handed back: " + string(reason)
}
