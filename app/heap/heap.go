// Package heap puts the start of the Go heap on huge pages, where the system grants them on
// request. Otherwise a short job spends a fifth of its time in the first touch of small pages.
// A program imports it for that effect.
package heap
