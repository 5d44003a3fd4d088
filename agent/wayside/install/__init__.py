"""Living on a person's computer: the daemon in the background, the extension's folder, native messaging."""
