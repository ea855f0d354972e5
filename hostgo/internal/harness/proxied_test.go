package harness

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agentdial/hostgo/internal/protocol"
)

func TestOnlyALivingProxysOwnSessionsAreLeftToIt(t *testing.T) {
	claims := Claims(t.TempDir())
	name, value, _ := strings.Cut(claims.Variable(), "=")
	t.Setenv(name, value)
	var told []protocol.Message
	tell := unlessProxied(func(messages ...protocol.Message) { told = append(told, messages...) })

	claims.Set(AnySession, true)
	tell(protocol.Hello{ID: "kilo:own"})
	claims.Set("own", true)
	claims.Set(AnySession, false)
	tell(protocol.Question{ID: "kilo:own"}, protocol.Hello{ID: "pi:started-by-it"})
	assert.Equal(t, []protocol.Message{protocol.Hello{ID: "pi:started-by-it"}}, told)

	t.Setenv(name, "0 "+string(claims))
	assert.False(t, isProxied("own"))
}
