// Package e2e tests flashsale from the outside, through the built binary. Package shop is its harness.
package e2e
