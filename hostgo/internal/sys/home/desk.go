package home

import "time"

// Desk is what the desk page's server keeps, in desk.json. Nothing in it lets anyone answer a request: of a device it
// has only the public key.
type Desk struct {
	Version       int            `json:"version"`
	Port          int            `json:"port"`
	Phone         Phone          `json:"phone,omitzero"`
	Devices       []PairedDevice `json:"devices"`
	Notifications Notifications  `json:"notifications"`
	// PushKey and PushPublicKey tell a push service that a message is from this computer.
	PushKey       string `json:"pushKey,omitempty"`
	PushPublicKey string `json:"pushPublicKey,omitempty"`
}

// Phone says how phones reach the page: at Address on the local network, or through a tunnel at URL. With neither,
// they do not.
type Phone struct {
	Address string `json:"address,omitempty"`
	URL     string `json:"url,omitempty"`
	Port    int    `json:"port,omitempty"`
	// Certificate and its key, in PEM, go with Address.
	Certificate    string `json:"certificate,omitempty"`
	CertificateKey string `json:"certificateKey,omitempty"`
}

// On reports whether phones are served.
func (p Phone) On() bool { return p.Address != "" || p.URL != "" }

// PairedDevice is a browser on this computer, or a phone.
type PairedDevice struct {
	Name      string    `json:"name"`
	Phone     bool      `json:"phone,omitempty"`
	PublicKey []byte    `json:"publicKey"` // an uncompressed P-256 point
	Paired    time.Time `json:"paired"`
	Push      Push      `json:"push,omitzero"`
}

// Push is a Web Push subscription, as a browser gives it.
type Push struct {
	Endpoint string `json:"endpoint"`
	Keys     struct {
		Auth   string `json:"auth"`
		P256dh string `json:"p256dh"`
	} `json:"keys"`
}

// Notifications says when not to send any.
type Notifications struct {
	DesktopOff bool `json:"desktopOff,omitempty"`
	// QuietFrom and QuietUntil are this computer's local times, such as 22:00, or empty.
	QuietFrom  string `json:"quietFrom,omitempty"`
	QuietUntil string `json:"quietUntil,omitempty"`
	// Muted has the ids of the sessions that were muted last.
	Muted []string `json:"muted,omitempty"`
}

// DeskSocket returns the socket on which the desk page's server takes commands.
func (d Dir) DeskSocket() string { return d.Path("desk.sock") }

// Desk reads what the desk page's server keeps.
func (d Dir) Desk() (Desk, error) {
	var desk Desk
	err := d.load("desk.json", &desk)
	return desk, err
}

// SaveDesk replaces it. Only the holder of desk.lock may.
func (d Dir) SaveDesk(desk Desk) error {
	desk.Version = format
	return d.save("desk.json", desk)
}
