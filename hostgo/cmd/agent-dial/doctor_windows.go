package main

// portAccess has nothing to check, since Windows lets every user open a serial port.
func portAccess(string) error { return nil }
