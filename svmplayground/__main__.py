import sys

from svmplayground.cli import main

sys.exit(main())
