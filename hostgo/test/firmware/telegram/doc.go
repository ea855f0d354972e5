// Package telegram tests the resident agent's Telegram channel, through the real firmware and against a mock of
// the Bot API.
package telegram
