package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"

	"agentdial/hostgo/internal/client"
	"agentdial/hostgo/internal/sys/home"
	"agentdial/hostgo/internal/sys/version"
)

const pollPeriod = 10 * time.Millisecond

// ErrNotRunning means that no server answers.
var ErrNotRunning = errors.New("the desk page's server is not running")

// Call has the running server carry out a command.
func Call(ctx context.Context, dir home.Dir, c Command) (result Result, err error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", dir.DeskSocket())
	if err != nil {
		return result, ErrNotRunning
	}
	defer conn.Close()
	if err := errors.Join(conn.SetDeadline(time.Now().Add(commandTimeout)), json.NewEncoder(conn).Encode(c), json.NewDecoder(conn).Decode(&result)); err != nil {
		return result, fmt.Errorf("the desk page's server did not answer: %w", err)
	}
	return result, result.err()
}

func (r Result) err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}

// Apply carries out Revoke or PhonesOff, and starts no server for that.
func Apply(ctx context.Context, dir home.Dir, c Command) error {
	s, lock, err := open(ctx, Config{Hub: client.Client{Home: dir}})
	if errors.Is(err, ErrRunning) {
		_, err = Call(ctx, dir, c)
		return err
	} else if err != nil {
		return err
	}
	defer lock.Close()
	defer s.stop()
	return s.carryOut(c).err()
}

// Stop ends the server, if there is one, and waits until its ports are free.
func Stop(ctx context.Context, dir home.Dir) error {
	if _, err := Call(ctx, dir, Command{Act: quit}); errors.Is(err, ErrNotRunning) {
		return nil
	} else if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	lock := flock.New(dir.Path("desk.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, pollPeriod); err != nil {
		return fmt.Errorf("the desk page's server did not stop: %w", err)
	}
	return nil
}

// Start runs program as a server in the background, unless one that is no older is running.
func Start(ctx context.Context, dir home.Dir, program string) error {
	if running, err := Call(ctx, dir, Command{Act: GetStatus}); err == nil && !version.Current().NewerThan(running.Build) {
		return nil
	}
	_, unreadable := dir.Desk() // The server would only say these in its log.
	if err := errors.Join(dir.CheckLength(), unreadable, Stop(ctx, dir), dir.Create()); err != nil {
		return err
	}
	log, err := os.OpenFile(dir.Path("desk.log"), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	server := client.Client{Home: dir}.Detached(program, "open", "--foreground")
	server.Dir, server.Stderr, server.Env = string(dir), log, append(server.Env, Environment()...)
	if err := server.Start(); err != nil {
		return err
	}
	go server.Wait() //nolint:errcheck // It also exits on finding another, so only its socket shows success.
	return Await(ctx, dir)
}

// Await waits until a server answers.
func Await(ctx context.Context, dir home.Dir) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	for client.Pause(ctx, pollPeriod) {
		if _, err := Call(ctx, dir, Command{Act: GetStatus}); err == nil {
			return nil
		}
	}
	return fmt.Errorf("the desk page's server did not start; see %s", dir.Path("desk.log"))
}

// Environment returns what a server needs of this process's environment, besides what a hub gets.
func Environment() (entries []string) {
	for _, name := range []string{
		"AGENT_DIAL_NO_SPAWN", "BROWSER", "XDG_CURRENT_DESKTOP",
		"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
	} {
		if value, set := os.LookupEnv(name); set {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}
