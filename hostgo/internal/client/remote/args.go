package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The letters of ssh's options.
const (
	takeValue = "BbcDEeFIiJLlmOoPpQRSWw"
	// notASession are those that open no session, or that take over the connection sharing that a tunnel relies on.
	notASession = "fGMOQSsVW"
	// shapeSession are those that concern the person's session and would break the tunnel's.
	shapeSession = "NnTt"
)

// Args is an ssh command line, taken apart.
type Args struct {
	// connection and session hold the options, each with its value.
	connection, session []string
	destination         string
	command             string
}

// Parse reads arguments as ssh does: options may stand before and after the destination, and then comes the command.
func Parse(words []string) (args Args, err error) {
	if words, err = args.takeOptions(words); err != nil {
		return args, err
	}
	ended := len(words) > 0 && words[0] == "--"
	if ended {
		words = words[1:]
	}
	if len(words) == 0 || words[0] == "" || words[0][0] == '-' {
		return args, errors.New("name a HOST, as you would for ssh")
	}
	if args.destination, words = words[0], words[1:]; !ended {
		if words, err = args.takeOptions(words); len(words) > 0 && words[0] == "--" {
			words = words[1:]
		}
	}
	args.command = strings.Join(words, " ")
	return args, err
}

func (a *Args) takeOptions(words []string) (rest []string, err error) {
	for err == nil && len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && words[0] != "--" {
		words, err = a.takeLetters(words[0][1:], words[1:])
	}
	return words, err
}

// takeLetters takes one word of options, such as -4vp22, and the next word if that is the last one's value.
func (a *Args) takeLetters(letters string, words []string) (rest []string, err error) {
	for i, letter := range letters {
		option, value := "-"+string(letter), letters[i+len(string(letter)):]
		switch {
		case letter == '-':
			return nil, fmt.Errorf("ssh has no option -%s", letters)
		case strings.ContainsRune(notASession, letter):
			return nil, fmt.Errorf("%s cannot be combined with the dial's tunnel; use plain ssh for that", option)
		case strings.ContainsRune(shapeSession, letter):
			a.session = append(a.session, option)
		case !strings.ContainsRune(takeValue, letter):
			a.connection = append(a.connection, option)
		case value != "":
			a.connection = append(a.connection, option, value)
			return words, nil
		case len(words) == 0:
			return nil, fmt.Errorf("%s needs a value", option)
		default:
			a.connection = append(a.connection, option, words[0])
			return words[1:], nil
		}
	}
	return words, nil
}

// line returns ssh's arguments. Of two values for a setting the first counts, so options go before or after the
// person's own.
func (a Args) line(before, after []string, command ...string) []string {
	return slices.Concat(before, a.connection, after, []string{"--", a.destination}, command)
}
