package home

import "time"

// unsentTakes is how many takes' words are kept.
const unsentTakes = 10

// Voice is the stored choice of a transcriber, in voice.json.
type Voice struct {
	Version int `json:"version"`
	// Command is a program and its arguments, or empty.
	Command []string `json:"command"`
	// Language, if it is set, takes the place of the one that a dial sends.
	Language string `json:"language,omitempty"`
	// Whisper is where voice setup found whisper.cpp, which may be on no PATH of the hub's.
	Whisper string `json:"whisper,omitempty"`
}

const voiceFile = "voice.json"

// VoiceFile returns where the choice of a transcriber is stored.
func (d Dir) VoiceFile() string { return d.Path(voiceFile) }

// Voice reads the choice of a transcriber.
func (d Dir) Voice() (Voice, error) {
	var voice Voice
	err := d.load(voiceFile, &voice)
	return voice, err
}

// SaveVoice replaces the choice of a transcriber.
func (d Dir) SaveVoice(command []string) error {
	stored, _ := d.Voice() // This is also how a damaged file is replaced.
	stored.Command = command
	return d.SaveVoiceSetup(stored)
}

// SaveVoiceSetup replaces all that is stored about the transcriber.
func (d Dir) SaveVoiceSetup(voice Voice) error {
	voice.Version, voice.Command = format, append([]string{}, voice.Command...)
	return d.save(voiceFile, voice)
}

// Unsent is what was said in a take that started no turn.
type Unsent struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

type unsentList struct {
	Version int      `json:"version"`
	Takes   []Unsent `json:"takes"`
}

const unsentFile = "unsent.json"

// Unsent returns the words that were kept, oldest first.
func (d Dir) Unsent() ([]Unsent, error) {
	var list unsentList
	err := d.load(unsentFile, &list)
	return list.Takes, err
}

// KeepUnsent adds words to those that are kept, and drops the oldest.
func (d Dir) KeepUnsent(take Unsent) error {
	takes, err := d.Unsent()
	if err != nil {
		return err
	}
	return d.save(unsentFile, unsentList{format, append(takes[max(len(takes)+1-unsentTakes, 0):], take)})
}

// ClearUnsent drops the words that were kept.
func (d Dir) ClearUnsent() error { return d.save(unsentFile, unsentList{format, []Unsent{}}) }
