"""Users' files: text, books, sheets and the terminal."""
