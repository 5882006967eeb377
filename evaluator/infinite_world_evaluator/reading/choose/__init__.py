"""The fourth stage: the fits of a segmented picture compete, and the cheapest wins."""
