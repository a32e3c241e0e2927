"""Where originals and page pictures are kept: a folder, or an S3 bucket.

Both replace a file whole or not at all, and report every fault as an OSError.
"""
