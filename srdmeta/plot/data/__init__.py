"""What each figure shows, as numbers and names. Nothing here loads matplotlib, so a report can share it."""
