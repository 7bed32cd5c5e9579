"""Erasure, expiry and retention."""
