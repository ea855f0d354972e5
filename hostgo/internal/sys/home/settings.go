package home

const settingsFile = "settings.json"

// Settings holds what the person has chosen for every hub in this folder. The zero value is the default.
type Settings struct {
	Version int `json:"version"`
	// RecordText makes the record of decisions keep each request's text, redacted by pattern.
	RecordText bool `json:"recordText,omitempty"`
	// Replies are the person's own one-tap replies.
	Replies []string `json:"replies,omitempty"`
}

// Settings reads the settings.
func (d Dir) Settings() (Settings, error) {
	var settings Settings
	err := d.load(settingsFile, &settings)
	return settings, err
}

// ChangeSettings leaves a file that cannot be read as it is.
func (d Dir) ChangeSettings(change func(*Settings)) error {
	settings, err := d.Settings()
	if err != nil {
		return err
	}
	change(&settings)
	settings.Version = format
	return d.save(settingsFile, settings)
}
