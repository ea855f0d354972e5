// Package web serves the desk page: every session at full size, beside a virtual dial. Each open page is a client of
// the hub's control socket, and this package only passes messages between the two and formats Markdown.
//
// The page can approve commands. So a Page answers only to its own Host and Origin, opens its sockets only to a
// visitor whom Admit lets in, and loads nothing from anywhere else. `agent-dial sim` admits whoever knows a secret
// address (Start). Package service admits paired browsers and phones.
package web
