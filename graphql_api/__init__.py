"""Strawberry types, resolvers and loaders. The rules live in `services`."""
