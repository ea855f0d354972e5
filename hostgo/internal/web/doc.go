// Package web shows a virtual dial in a browser, and passes back what the person does there.
//
// The page can approve commands. So it is served on loopback only, under a secret path, to requests whose Host and
// Origin are its own, and it loads nothing from anywhere else.
package web
