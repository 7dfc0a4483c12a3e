// Package difftest tests the diff on captures that are made as the commands make them.
package difftest
