// Package docs checks the manual against the tree.
package docs
