"""Fetches a model and exports it to ONNX, as `python -m EXPORTER MODEL HUB_CACHE FOLDER`.

An exporter has a process of its own, so that the server never imports torch. Progress goes to
standard error, and a failure to standard output.
"""
