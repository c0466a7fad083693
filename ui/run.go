// Package ui is the workbench: the screens on which an analyst reviews a result.
package ui

import (
	"context"

	"github.com/tieout-dev/tieout/internal/review"
)

// Run opens the workbench and returns the review as the analyst left it (nil if they left before it had loaded).
func Run(ctx context.Context, request review.Request) (*review.Review, error) {
	return review.Open(ctx, request, nil)
}
