"""`python -m bristle`."""

import sys

from bristle.cli import main

sys.exit(main())
