package wifi

import "encoding/json"

// NewDeliverer returns what a link does with each reply's commands.
func NewDeliverer() func([]json.RawMessage, Receiver) { return new(recording).deliver }
