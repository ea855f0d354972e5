package home

import "time"

// Decision is one answer in the record of decisions. Its text is redacted, and safe in a terminal.
type Decision struct {
	Version int `json:"version"`
	// ID is the same on every line about this decision. The last one counts.
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	SessionID string    `json:"sessionId"`
	Session   string    `json:"session"`
	Request   string    `json:"request"`
	Answer    string    `json:"answer"`
	Dial      string    `json:"dial"`
	Delivery  Delivery  `json:"delivery"`
}

// Delivery says whether an answer reached the asker.
type Delivery string

// The deliveries.
const (
	DeliveryReceived    Delivery = "received"    // The asker confirmed it.
	DeliveryUnconfirmed Delivery = "unconfirmed" // It was sent, and the asker said nothing.
	DeliveryLate        Delivery = "late"        // The asker got it, after the request had been settled elsewhere.
	DeliveryDropped     Delivery = "dropped"     // The request had closed, so it went to nobody.
)
