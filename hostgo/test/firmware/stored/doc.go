// Package stored tests that the firmware opens what earlier releases stored.
//
// Each folder in testdata was written by the release that it is named after, and is never edited. Its flash folder
// holds the dial's records, and its files folder holds the resident agent's storage. The keys in it are made up.
package stored
