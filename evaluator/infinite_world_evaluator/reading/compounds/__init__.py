"""A compound figure has several outlines: it is a group of like shapes, or the wireframe of a solid."""
