"""The always-on bot: hosts invite it, and each meeting runs in a process of its own."""
