// Package bench measures the product against its budgets. `go tool mage bench` runs it, and
// docs/contributing/performance.md gives the method and the figures. Each benchmark does a fixed amount of work,
// and fails if it is over budget.
package bench
