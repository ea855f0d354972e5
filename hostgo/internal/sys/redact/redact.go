// Package redact masks credentials in text that is shown at a glance: activity lines, recaps and inbox rows. It is
// never applied to a card, where a mask could hide code.
package redact

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	mask   = "***"
	quotes = `\"'`
)

const (
	// This is how a shell writes an apostrophe inside single quotes.
	apostrophe = `(?:'\\''|'"'"')`
	// A value is quoted, perhaps inside other quotes or with the closing one cut off, or runs to the next space or quote.
	value = `(\\"[^"]*"?|` + apostrophe + `[^']*|\$?"(?:[^"\\]|\\.)*"?|\$?'(?:[^']|` + apostrophe + `)*'?|(?:\\ |[^\s"'])+)`
	// A command may go on in the next line.
	gap      = `(?:[ \t]|\\\r?\n)+`
	userFlag = `(?:^|\s)(?:-[a-zA-Z]*u|--(?:proxy-)?user)(?:=|` + gap + `)?`
	// A key of these kinds is a secret, unlike a sort key or a primary key.
	keyKinds = `(?:master|admin|root|account|app|application|client|consumer|service|subscription|licen[cs]e|signing|` +
		`encryption|session|shared|storage|deploy|webhook|recovery|write)`
	// Up to so many arguments may come between a program and its option.
	arguments = `(?: [^\s|;&]+){0,12}?`
	// A name may go on after its telling word (DB_PASSWORD_2, secretKey), but not into another word (author).
	name = `(?i:token|secret|pass(?:word|wd|phrase|code)|(?:[_-]|store|key|require)pass|[_-]pwd?|[_-]psk|[_-]pat|[_-]otp|` +
		`(?:api|access|private|secret)[ _-]?key|` + keyKinds + `-?key|_key|\bx(?:-\w+){0,6}-(?:key|signature|session)|` +
		`credential|auth)(?i:s)?(?:[_\d-][\w-]*|[A-Z][a-z]\w*)?`
	// In Markdown, a name's bold or code marks may close before or after its colon.
	assign = `\\?["'\x60]?\]?(?:\*\*)?[ \t]*(?::=|=>|:\*\* |[:=])\s*`
	scheme = `(?i:(?:bearer|basic|token)` + gap + `)?`
)

var nameHints = []string{"token", "secret", "pass", "pw", "psk", "pat", "otp", "x-", "key", "credential", "auth"}

// A rule masks the first group of each match of its pattern.
type rule struct {
	// The pattern is compiled only for text that holds one of the hints, because most hook calls need no rule at all.
	hints   []string
	pattern string
	// harmless, if set, spares a match that is only prose.
	harmless func(string) bool

	once     sync.Once
	compiled *regexp.Regexp
}

var rules = []*rule{
	{hints: []string{"private key"}, pattern: `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$))`},
	{hints: []string{"authorization"}, pattern: `(?i:authorization)` + assign + `["']?` + scheme + value},
	{hints: []string{"cookie"}, pattern: `(?i:cookie):[ \t]*([^\s"'=]+=[^"'\n]*)`},
	{hints: []string{"bearer"}, pattern: `\b(?i:bearer)` + gap + value, harmless: followsBearerInProse},
	{hints: []string{"basic"}, pattern: `\b(?i:basic)[ \t]+([\w+/]+=*)`, harmless: isNoLogin},
	{hints: []string{"://"}, pattern: `://[^\s:/"']*:([^\s/"']+)@`},
	// A password may hold a slash, unless what comes before it is a port.
	{hints: []string{"://"}, pattern: `://[^\s:/"']*:(\d*[^\s/"'@\d][^\s"'@]*)@`},
	// Some services take a key as the user, with no password.
	{hints: []string{"://"}, pattern: `://([\w-]{20,}):?@`},
	{hints: []string{"-u", "curl"}, pattern: userFlag + `["']?([^\s:"']+):["']?(?:\s|$)`},
	{hints: []string{"-u", "curl"}, pattern: userFlag + `(?:"[^\s:"]*"|'[^\s:']*'|[^\s:"'=]*):` + value},
	{hints: []string{"-u", "curl"}, pattern: userFlag + `["'][^\s:"']*:([^"']+)`},
	option(`-p`, "mysql", "mariadb", "7z", "rar", "unrar"),
	option(`-p ?`, "mongo"),
	option(`-a `, "redis-cli", "valkey-cli", "keydb-cli"),
	option(`-P ?`, "zip", "unzip", "sqlcmd", "bcp", "mosquitto", "ipmitool"), //nolint:misspell // The broker is spelled so.
	option(`-w ?`, "ldap", "security"),
	option(`-[kK] `, "openssl"),
	option(`(?:-U ?|--user=)[^\s%]+%`, "smbclient", "rpcclient"),
	option(`-u [^\s,]+,`, "lftp"),
	option(`(?:password|\S*psk) `, "nmcli"),
	option(`(?:-b|--body) `, "gh secret set"),
	option(`-\w*b\w* \S+ \S+ `, "htpasswd"),
	option(`\w+/`, "sqlplus"),
	{hints: []string{"pass:"}, pattern: `(?:^|\s)["']?pass:` + value},
	{hints: []string{"identified by", "password '"}, pattern: `\b(?i:identified by|password) ('[^']*)`},
	// A password may be piped to a program that is told to read one.
	{hints: []string{"sudo -s", "-stdin", "chpasswd"}, pattern: `\b(?:echo|printf)(?: -n)? ` + value + ` ?\| ?(?:sudo -S|chpasswd|[^|;&\n]*-stdin)`},
	{hints: []string{"sshpass", "login"}, pattern: `\b(?:sshpass|login)(?: [^\s|;&]+){0,4}? -p ?` + value},
	{hints: nameHints, pattern: name + assign + scheme + value},
	{hints: nameHints, pattern: `(?:^|\s)--?(?:[\w-]*?)` + name + gap + value, harmless: isFlag},
	{hints: []string{" set "}, pattern: `\bconfig(?:ure)? set \S*?` + name + gap + value},
	{hints: []string{"pass=", "key=", "sig=", "signature="}, pattern: `(?i:\bpass|[?&](?:key|sig|[\w-]*signature))=` + value},
	{hints: []string{"hooks.slack.com"}, pattern: `hooks\.slack\.com/services/([\w/]+)`},
	{
		hints: []string{"sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
			"xox", "akia", "asia", "aiza", "npm_", "hf_", "pypi-", "eyj", ":aa"},
		pattern: `(\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|` +
			`xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|` +
			`eyJ[\w-]{8,}\.[\w.-]{8,})|\d{8,10}:AA[\w-]{30,})`,
	},
}

// option is the rule for a short option that is a password only to some programs, and to those named like them.
func option(flag string, programs ...string) *rule {
	return &rule{hints: programs, pattern: `\b(?:` + strings.Join(programs, "|") + `)[\w-]*` + arguments + ` ` + flag + value}
}

// Text returns the text with each credential replaced by ***, in time proportional to its length. Redact first and
// shorten afterwards: half a credential may no longer look like one.
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, r := range rules {
		if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = r.apply(text)
		}
	}
	return text
}

func (r *rule) apply(text string) string {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.pattern) })
	var out strings.Builder
	copied := 0
	for _, match := range r.compiled.FindAllStringSubmatchIndex(text, -1) {
		// Quotes stay, so that redacting twice changes nothing more.
		unopened := strings.TrimLeft(text[match[2]:match[3]], quotes)
		secret := strings.TrimRight(unopened, quotes)
		if secret == "" || r.harmless != nil && r.harmless(secret) {
			continue
		}
		start := match[3] - len(unopened)
		out.WriteString(text[copied:start])
		out.WriteString(mask)
		copied = start + len(secret)
	}
	out.WriteString(text[copied:])
	return out.String()
}

func isFlag(word string) bool { return strings.HasPrefix(word, "--") }

func followsBearerInProse(word string) bool {
	return slices.Contains([]string{"token", "tokens", "auth", "authentication"}, strings.TrimRight(word, ".,"))
}

// isNoLogin tells "basic usage" from Basic credentials, which are user:password in base64.
func isNoLogin(word string) bool {
	login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(word, "="))
	unprintable := func(b byte) bool { return b < ' ' || b > '~' }
	user, _, found := strings.Cut(string(login), ":")
	return err != nil || !found || slices.ContainsFunc([]byte(user), unprintable)
}
