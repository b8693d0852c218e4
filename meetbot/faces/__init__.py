"""From one person's picture to a face: detection, landmarks, pose and expression."""
