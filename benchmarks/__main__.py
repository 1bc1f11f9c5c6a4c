import sys

from .wall_time.command import main

if __name__ == "__main__":
    sys.exit(main())
