// Package sim is the virtual dial: the real firmware, run in real time on this computer. It needs cgo.
//
// A Dial gives the firmware a clock and a microphone. Dial.Serve is its USB port, Dial.Watch shows its panel, and a
// Hand touches it. Package web puts those last two in a browser.
package sim
