// Package toolchain does the work of the mage targets. Every function takes the repository's root.
package toolchain
