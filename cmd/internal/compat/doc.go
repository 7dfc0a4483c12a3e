// Package compat tests that files made by earlier versions still open whole.
//
// Each folder of testdata holds the files of one generation of the formats, and
// the commands that made them. Never change or remake one: if a test here
// fails, users' files fail too. A new generation gets a new folder.
package compat
