package service

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

const commandTimeout = 15 * time.Second

// Act is what a Command asks for.
type Act string

// The acts.
const (
	GetStatus   Act = "status"
	PairBrowser Act = "pair"      // Get a Link for a browser on this computer, after moving to Port if that is set.
	CancelLink  Act = "cancel"    // Undo Link.
	PairPhone   Act = "phone"     // Serve phones as Phone says, and get a Link.
	PhonesOff   Act = "phone.off" // Stop serving phones, and unpair them.
	Revoke      Act = "revoke"    // Unpair the device called Name.
	quit        Act = "quit"
)

// Command is one request on desk.sock.
type Command struct {
	Act     Act
	Port    int
	Exposed bool // The link will be on a command line.
	Link    string
	Phone   home.Phone
	Name    string
}

// Result is its reply.
type Result struct {
	Error   string
	Build   version.Build
	Address string // the page's, for a bookmark
	Link    string
	Note    string // for the person
	// Fingerprint is that of the certificate for the local network. Without one, a tunnel should lead to PhonePort.
	Fingerprint string
	PhonePort   int
}

func listenForCommands(dir home.Dir) (net.Listener, error) {
	_ = os.Remove(dir.DeskSocket()) // A killed server leaves its socket behind.
	listener, err := net.Listen("unix", dir.DeskSocket())
	if err == nil {
		err = os.Chmod(dir.DeskSocket(), 0o600)
	}
	return listener, err
}

func (s *service) serveCommands(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(pollPeriod) // It is out of descriptors until a client leaves.
			continue
		}
		go func() {
			defer conn.Close()
			var c Command
			if conn.SetDeadline(time.Now().Add(commandTimeout)) != nil || json.NewDecoder(conn).Decode(&c) != nil {
				return
			}
			if _ = json.NewEncoder(conn).Encode(s.carryOut(c)); c.Act == quit {
				s.stop()
			}
		}()
	}
}

func (s *service) carryOut(c Command) (result Result) {
	s.commands.Lock()
	defer s.commands.Unlock()
	var err error
	switch c.Act {
	case GetStatus, quit:
	case PairBrowser:
		if err = s.moveTo(c.Port); err == nil {
			result.Link = s.newLink(s.address(), ticket{exposed: c.Exposed})
			result.Note, s.moved = s.moved, ""
		}
	case CancelLink:
		err = s.cancelLink(c.Link)
	case PairPhone:
		result, err = s.pairPhone(c.Phone)
	case PhonesOff:
		err = s.servePhones(home.Phone{Port: s.desk().Phone.Port})
	case Revoke:
		err = s.revoke(c.Name)
	default:
		err = errors.New("the desk page's server is older than this command; end it with `agent-dial open --stop`")
	}
	if result.Build, result.Address = version.Current(), s.address(); err != nil {
		result.Error = err.Error()
	}
	return result
}

func (s *service) moveTo(port int) error {
	if port == 0 || port == s.desk().Port {
		return nil
	}
	listener, err := listen("127.0.0.1", port)
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; choose another --port", err)
	}
	return s.servePageOn(listener)
}

func (s *service) pairPhone(wanted home.Phone) (result Result, err error) {
	before := s.desk()
	if wanted, err = choosePhone(wanted, before.Phone, localAddresses()); err == nil {
		err = s.servePhones(wanted)
	}
	if err != nil {
		return result, err
	}
	now := s.desk()
	if len(now.Devices) < len(before.Devices) {
		result.Note = "The address has changed, so the phones that were paired must pair again."
	}
	result.Link = s.newLink(phoneOrigin(now.Phone)+"/", ticket{phone: true})
	result.Fingerprint, result.PhonePort = fingerprint(now.Phone), now.Phone.Port
	return result, nil
}
