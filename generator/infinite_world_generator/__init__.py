"""Worlds, figures, rendering, captions, shards and the Hub. Users import `infinite_world` instead."""
