"""A Faster R-CNN face detector, as one of the papers uses."""
