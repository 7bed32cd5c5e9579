"""Trains the models that ship with Synaptome. Users run none of this."""
