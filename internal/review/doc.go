// Package review is Assay's domain: changes, findings, plans, records, the
// verdict, and Next, which says what a run does next.
//
// It is pure. It reads no clock, file or network, and imports nothing else of
// Assay, so the controller and the command line reach the same decisions.
package review
