"""The process that loads Zoom's SDK. It reports what happens, and its parent decides."""
