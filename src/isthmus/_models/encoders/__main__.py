"""The command that a message gives for a missing model: NAME [REVISION]. It prints the folder."""

import sys

from isthmus._core.errors import Error
from isthmus._models.encoders.lookup import locate

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit("Name a model, and perhaps its revision.")
    try:
        print(locate(sys.argv[1], revision=next(iter(sys.argv[2:]), None)).folder)
    except Error as error:
        sys.exit(f"Error: {error}")
