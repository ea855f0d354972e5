package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"
)

// HostChars is the longest name of a share or a host. It leaves half a tile's name for the session.
const HostChars = 20

// TunnelKeyChars is the length of a tunnel's key. Its socket's path is then no longer than the control socket's.
const TunnelKeyChars = 8

// PlainName reports whether a name is safe in a path, a command and a tile.
func PlainName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && len(name) <= HostChars && strings.Contains(alphanumeric, name[:1]) &&
		strings.Trim(name, alphanumeric+"._-") == ""
}

// Share returns the folder for a container to mount.
func (d Dir) Share(name string) string { return d.Path("shares", name) }

// ShareSocket returns the adapter socket in a share's folder.
func (d Dir) ShareSocket(name string) string { return d.Path("shares", name, "hub.sock") }

// Shares lists the shares. Their folders are all the record there is of them.
func (d Dir) Shares() ([]string, error) {
	entries, err := os.ReadDir(d.Path("shares"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && PlainName(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// CreateShare makes a share's folder, which any user in a container may enter. Here, its parents keep others out.
func (d Dir) CreateShare(name string) error {
	if err := d.Create(); err != nil {
		return err
	}
	if err := os.MkdirAll(d.Share(name), 0o700); err != nil {
		return fmt.Errorf("creating the share: %w", err)
	}
	return os.Chmod(d.Share(name), 0o755)
}

// TunnelSocket returns the adapter socket that an SSH tunnel leads to.
func (d Dir) TunnelSocket(key string) string { return d.Path(key + ".ssh") }

type computer struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
}

// ComputerID returns a random name for this folder, made on first use. It tells apart people who share an account
// on an SSH host. The caller brings crypto/rand, whose start-up every hook would otherwise pay for.
func (d Dir) ComputerID(random func() string) (string, error) {
	if err := d.Create(); err != nil {
		return "", err
	}
	lock := flock.New(d.Path("computer.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	var stored computer
	if err := d.load("computer.json", &stored); err != nil || stored.ID != "" {
		return stored.ID, err
	}
	stored = computer{format, random()}
	return stored.ID, d.save("computer.json", stored)
}
