"""The cxxmirror generator. Its interface is the command line; every module that starts with `_` is internal."""
