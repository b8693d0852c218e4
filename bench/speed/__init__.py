"""Times every interface, beside the peers and the floor. Run it on an idle Linux machine."""
