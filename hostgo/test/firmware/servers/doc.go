// Package servers runs the resident agent against the real llama.cpp and Ollama, with a tiny model that the test makes.
package servers
