from .cli import app

# Worker processes import this module too.
if __name__ == "__main__":
    app(prog_name="unsed")
