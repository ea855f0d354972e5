package usb

import "strings"

// serialInInstance reads the instance ids that Windows gives a port and its parent. The port of a composite device is
// one interface, and only the parent then has the serial number. A number that Windows made up holds an ampersand.
func serialInInstance(id, parent string) (serial string, isBoard bool) {
	if !strings.HasPrefix(strings.ToLower(id), `usb\vid_`+espressif+"&") {
		return "", false
	}
	if strings.Contains(strings.ToLower(id), "&mi_") {
		id = parent
	}
	if serial = id[strings.LastIndexByte(id, '\\')+1:]; strings.Contains(serial, "&") {
		return "", true
	}
	return serial, true
}
