// Package llamacpp runs the resident agent against llama.cpp's real server, with a tiny model that the test makes.
package llamacpp
