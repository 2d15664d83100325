"""What the commands work out: labelled rows, shares, arcs and pages."""
