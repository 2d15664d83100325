"""Building tables from a corpus. Nothing that labels text imports this package."""
