#!/usr/bin/env python
from recruiter.cli import main

if __name__ == "__main__":
    main()
